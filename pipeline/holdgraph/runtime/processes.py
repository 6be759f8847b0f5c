"""A function in a process of its own, which can be killed and which ends when its parent does.

`multiprocessing` would either fork a server that has threads, or run the user's script again in each worker.
"""

import atexit
import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple

from holdgraph.model.errors import HoldgraphError

_START = "import sys; sys.path[:] = sys.argv[1:]; from holdgraph.runtime.processes import serve; serve()"


class _Call(NamedTuple):
    argument: object


class WorkerLostError(HoldgraphError):
    """The process ended without answering."""


class Worker:
    """Send it a picklable callable, then call that as often as needed, or send it another."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def send(self, pickled: bytes) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(pickled)
            self._process.stdin.flush()
        except (OSError, ValueError):
            raise self._lost() from None

    def call(self, argument: object) -> Any:
        assert self._process.stdout
        self.send(pickle.dumps(_Call(argument)))
        try:
            failed, answer = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._lost() from None
        if failed:
            raise answer
        return answer

    def _lost(self) -> WorkerLostError:
        return WorkerLostError("a worker process was stopped, perhaps for want of memory; nothing was recorded")

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """For a process of our own: the work makes millions of objects with no cycles, and walking them costs a fifth."""
    gc.set_threshold(2_000_000, 5, 5)
    atexit.register(gc.freeze)  # or Python walks them all once more on its way out


def _receive(stream: BinaryIO, received: SimpleQueue[Any]) -> None:
    """Every system closes a dead parent's end of the pipe, so this also notices its death in the midst of the work."""
    try:
        while True:
            received.put(pickle.load(stream))
    except (EOFError, OSError, pickle.UnpicklingError):
        pass
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def serve() -> None:
    # Ctrl-C reaches the whole group, and is the parent's to report.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    # On Windows, loading a library hangs while another thread waits on standard input itself.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    received: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_receive, args=(pipe, received), daemon=True).start()
    function = received.get()
    with contextlib.suppress(OSError):
        while True:
            if not isinstance(message := received.get(), _Call):
                function = message
                continue
            try:
                answer = False, function(message.argument)
            except Exception as error:
                known = isinstance(error, HoldgraphError)
                answer = True, error if known else RuntimeError(f"{type(error).__name__}: {error}")
            pickle.dump(answer, answers)
            answers.flush()
    os._exit(0)
