"""Shares work among worker processes, which can be started ahead of need and kept from one stage to the next."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from queue import SimpleQueue
from typing import TypeVar

from holdgraph.runtime.processes import Worker

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_spare: ContextVar[list[Worker] | None] = ContextVar("spare workers", default=None)


@contextmanager
def workers_kept() -> Iterator[None]:
    """Within it, workers that have finished wait for more work. A block inside another joins it."""
    if _spare.get() is not None:
        yield
        return
    spare: list[Worker] = []
    token = _spare.set(spare)
    try:
        yield
    finally:
        _spare.reset(token)
        for worker in spare:
            worker.close()


def start_ahead(jobs: int, needed: Callable[..., object]) -> list[Worker]:
    """Inside `workers_kept`, starts workers that import what `needed` does while the caller goes on."""
    spare = _spare.get()
    assert spare is not None, "nothing would close them"
    while len(spare) < jobs:
        spare.append(worker := Worker())
        worker.send(pickle.dumps(needed))
    return spare


def meanwhile(worker: Worker, function: Callable[[Item], Answer], item: Item) -> Future[Answer]:
    """The worker must be given nothing else until the answer has been taken."""
    pickled, thread = pickle.dumps(function), ThreadPoolExecutor(1)

    def call() -> Answer:
        worker.send(pickled)
        answer: Answer = worker.call(item)
        return answer

    future = thread.submit(call)
    thread.shutdown(wait=False)
    return future


def in_workers(function: Callable[[Item], Answer], items: Iterable[Item], jobs: int) -> Iterator[Answer]:
    """Like `map`. Only a few items are taken ahead, which bounds memory."""
    if jobs <= 1:
        yield from map(function, items)
        return
    spare = _spare.get()
    workers = [spare.pop() if spare else Worker() for _ in range(jobs)]
    idle: SimpleQueue[Worker] = SimpleQueue()

    def call(item: Item) -> Answer:
        worker = idle.get()
        try:
            answer: Answer = worker.call(item)
            return answer
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(jobs) as threads:
        try:
            pickled = pickle.dumps(function)
            for worker, _ in zip(workers, threads.map(Worker.send, workers, [pickled] * jobs), strict=True):
                idle.put(worker)
            pending: deque[Future[Answer]] = deque()
            for item in items:
                pending.append(threads.submit(call, item))
                if len(pending) > jobs + 1:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
            if spare is not None and spare is _spare.get():
                spare += workers
                workers = []
        finally:
            for worker in workers:
                worker.kill()
            threads.shutdown(cancel_futures=True)
            for worker in workers:
                worker.close()
