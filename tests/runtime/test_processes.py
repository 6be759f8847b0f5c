import subprocess
import sys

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
