"""How long work reports on itself, and is cancelled."""

import math
from collections import deque
from collections.abc import Callable

type Progress = Callable[[float | None, str], None]
"""Called with the share done (None if unknown) and what is in hand.

That is ten times a second or more, except during a library's call. It cancels the work by raising `Cancelled`.
"""


def silent(done: float | None, doing: str) -> None:
    """Show nothing and never cancel."""


def part(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """The callback for a stage that spans `start` to `end` of the whole, with `label` before its text."""

    def report(done: float | None, doing: str) -> None:
        progress(start + (end - start) * (done or 0.0), ": ".join(filter(None, (label, doing))))

    return report


def nth_part(progress: Progress, index: int, count: int, label: str = "") -> Progress:
    """The callback for one of `count` equal stages, counted from 0."""
    return part(progress, index / count, (index + 1) / count, label)


class TimeLeft:
    """Judges by the later half of the time so far, since what comes first is loading and planning."""

    def __init__(self) -> None:
        self._began, self._seconds = 0.0, math.inf
        self._seen: deque[tuple[float, float]] = deque()

    def in_words(self, done: float | None, now: float) -> str:
        """Empty until there is a rate to go by. A share that falls back begins new work."""
        if not done or not self._seen or done < self._seen[0][1]:
            self._began, self._seconds = now, math.inf
            self._seen.clear()
        self._seen.append((now, done or 0.0))
        while len(self._seen) > 2 and self._seen[1][0] <= (self._began + now) / 2:
            self._seen.popleft()
        then, done_then = self._seen[0]
        if not done or done <= done_then or now - self._began < 1:
            return ""
        seconds = (now - then) * (1 - done) / (done - done_then)
        # A slight rise is ignored, or the words would flicker between two roundings.
        if not self._seconds < seconds < 1.25 * self._seconds:
            self._seconds = seconds
        return _time_left(self._seconds)


def _time_left(seconds: float) -> str:
    if seconds < 5:
        return "A few seconds left"
    if seconds < 90:
        return f"About {5 * round(seconds / 5)} seconds left"
    if seconds < 90 * 60:
        return f"About {round(seconds / 60)} minutes left"
    return f"About {round(seconds / 3600)} hours left"
