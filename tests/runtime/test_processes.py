import operator
import os
import subprocess
import sys

import pytest

from holdgraph.runtime.worker_pool import in_workers, workers_kept

# The worker inherits standard error, so that pipe ends only when the worker does.
PARENT = """
import os, pickle, sys
from holdgraph.runtime.processes import Worker
worker = Worker()
worker.send(pickle.dumps(exec))
worker.call("import time; print('at work', flush=True); time.sleep(120)")
"""


def test_a_worker_ends_in_the_midst_of_its_work_when_its_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stderr=subprocess.PIPE, text=True) as parent:
        assert parent.stderr.readline() == "at work\n"
        parent.kill()
        assert parent.communicate(timeout=60)[1] == ""


def test_kept_workers_serve_the_next_stage_and_end_with_the_block():
    with workers_kept():
        first = set(in_workers(operator.call, [os.getpid] * 8, 2))
        second = set(in_workers(operator.call, [os.getpid] * 8, 2))
        assert list(in_workers(abs, [-1, -2, -3], 2)) == [1, 2, 3]
    assert first == second
    for pid in first:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
