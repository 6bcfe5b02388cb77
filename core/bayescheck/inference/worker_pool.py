"""Threads for the kernels, which release the interpreter lock."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from types import TracebackType
from typing import Any
from weakref import WeakSet

import numba
import numpy as np

from bayescheck.errors import Cancelled
from bayescheck.progress import Progress, silent

POLL_SECONDS = 0.03
PATIENCE_SECONDS = 0.1


class WorkerPool:
    """Runs work on threads while the calling thread alone reports progress, and so can cancel at once.

    Answers come back in order, so sums do not depend on the number of threads.
    """

    def __init__(self, progress: Progress = silent) -> None:
        self.stop = np.zeros(1, np.uint8)
        """Kernels give up when this is set."""
        self._progress = progress
        self._status: tuple[float | None, str] = (None, "")
        self._caller = threading.get_ident()
        self.threads = int(numba.config.NUMBA_NUM_THREADS)
        self._running: WeakSet[Future[Any]] = WeakSet()
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="bayescheck")

    def __enter__(self) -> WorkerPool:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)
        # A long numpy call cannot be stopped. It touches nothing of the caller's, so it may end unwatched.
        unfinished = [future for future in self._running if not future.done()]
        self._pool.shutdown(wait=not wait(unfinished, PATIENCE_SECONDS).not_done)

    @property
    def on_caller(self) -> bool:
        return threading.get_ident() == self._caller

    def report(self, done: float | None, doing: str) -> None:
        """A progress callback for any thread."""
        self._status = (done, doing)
        self._check()

    def _check(self) -> None:
        if self.stop[0]:
            raise Cancelled
        if self.on_caller:
            self._progress(*self._status)

    def call[Answer](self, work: Callable[[], Answer]) -> Answer:
        """One piece of work that reports no progress, with Cancel still heard."""
        (answer,) = self.map(lambda _: work(), [None])
        return answer

    def map[Item, Answer](
        self,
        work: Callable[[Item], Answer],
        items: Sequence[Item],
        progress: Progress = silent,
        doing: str = "",
    ) -> Iterator[Answer]:
        """Spread the items over the threads; on one of those threads, work through them there."""
        answers = self._spread(work, items) if self.on_caller else map(work, items)
        progress(0.0, doing)
        for finished, answer in enumerate(answers, 1):
            progress(finished / len(items), doing)
            self._check()
            yield answer

    def _spread[Item, Answer](
        self, work: Callable[[Item], Answer], items: Sequence[Item]
    ) -> Iterator[Answer]:
        remaining = iter(items)
        running: deque[Future[Answer]] = deque()
        while True:
            room = 4 * self.threads - len(running)
            running.extend(self._pool.submit(work, item) for item in islice(remaining, room))
            self._running.update(running)
            if not running:
                return
            while not wait([running[0]], POLL_SECONDS).done:
                self._check()
            yield running.popleft().result()


def chunks(count: int, smallest: int = 32, largest: int = 8192) -> list[slice]:
    """Cut `count` items into parts by their number alone, never by the number of threads."""
    size = min(max(count // 16 + 1, smallest), largest)
    return [slice(start, start + size) for start in range(0, count, size)]
