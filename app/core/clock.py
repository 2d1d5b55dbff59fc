"""The time that a piece of work may take."""

import math
import time


class Clock:
    """A deadline. Long work asks `expired()` as it goes, and stops with what it has."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.started = time.monotonic()
        self.seconds = seconds

    def remaining(self) -> float:
        return self.started + self.seconds - time.monotonic()

    def expired(self) -> bool:
        return self.remaining() <= 0

    def expect(self, cells: int) -> None:
        """Announce that this many numbers are about to be held. A server queues such work."""


class Sooner(Clock):
    """Another clock's deadline, brought forward to leave time for the work that follows."""

    def __init__(self, clock: Clock, by: float) -> None:
        super().__init__(clock.seconds)
        self.clock, self.by = clock, by

    def remaining(self) -> float:
        return self.clock.remaining() - self.by

    def expect(self, cells: int) -> None:
        self.clock.expect(cells)
