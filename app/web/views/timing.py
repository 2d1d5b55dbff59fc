"""The speed lesson, timed on this machine."""

import time
from collections.abc import Callable

from fastapi import Response

from ...lessons.timings import TIMINGS
from ...locales import say
from ...notes import InputError
from ..intake import Call
from ..settings import Settings
from ..turns import HEAVY_CELLS
from .runs import respond


class TimingView(Settings):
    timing: str


def timing_view(call: Call) -> Response:
    view = call.settings(TimingView)
    if view.timing not in TIMINGS:
        raise InputError("invalid.literal_error", "timing", name="timing", expected=list(TIMINGS))
    call.clock.expect(HEAVY_CELLS)  # a fair race needs the machine to itself
    sizes, seconds = [], []
    for size, *ways in TIMINGS[view.timing]():
        sizes.append(size)
        seconds.append([_seconds(way) for way in ways])
        if call.clock.expired():
            break
    names = [say(f"page.timing.{view.timing}.{way}", view.lang) for way in ("first", "second")]

    def result(i: int) -> dict[str, object]:
        fast, slow = sorted(seconds[i])
        winner = names[seconds[i].index(fast)]
        return {"size": sizes[i], "seconds": seconds[i], "winner": winner, "ratio": slow / fast}

    return respond({"names": names, "results": [result(i) for i in range(len(sizes))]})


def _seconds(work: Callable[[], object]) -> float:
    """The best of a few tries for quick work, which any hiccup would swamp."""
    tries: list[float] = []
    while len(tries) < 5 and sum(tries) < 0.1:
        began = time.perf_counter()
        work()
        tries.append(time.perf_counter() - began)
    return min(tries)
