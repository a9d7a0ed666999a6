"""Tells in advance that a count would take days."""

import math
from collections.abc import Sequence

from plylab.errors import InputError
from plylab.native.stopwatch import Stopwatch
from plylab.perft.counter import Counter
from plylab.perft.rows import Rows

DAY = 86_400
_YEAR = 365 * DAY
_PLIES_SHORT = 3  # trial counts stop this far short of the real one, so their cost does not show
_LEAST_WORK = 10_000  # positions; before that, the time goes to setting up the table
_LONGEST_TRIAL_SECONDS = 1.5


class TooLongError(InputError):
    """The count would take more than a day."""


def refuse_if_too_long(counter: Counter, rows: Rows, depth: int, most_seconds: float = DAY) -> None:
    """Time ever deeper trial counts of `rows`, and extrapolate their growth to `depth`."""
    work, leaves = [1], [sum(counter.count(rows, 1))]
    for trial in range(2, depth - _PLIES_SHORT + 1):
        watch, before = Stopwatch(), counter.expanded
        leaves.append(sum(counter.count(rows, trial)))
        seconds = watch.seconds
        work.append(counter.expanded - before)
        if not leaves[-1]:
            return
        if counter.expanded < _LEAST_WORK:
            continue
        growth = _growth_of_work(work, leaves, counter.entries, depth - trial)
        forecast = seconds * growth / counter.threads
        if forecast <= most_seconds:
            return
        if seconds * _growth_per_ply(work) > _LONGEST_TRIAL_SECONDS or trial == depth - _PLIES_SHORT:
            raise too_long(forecast)


def too_long(seconds: float) -> TooLongError:
    if seconds > 1000 * _YEAR:
        span = "over a thousand years"
    elif seconds > 2 * _YEAR:
        span = f"about {seconds / _YEAR:,.0f} years"
    else:
        span = f"about {math.ceil(seconds / DAY)} days"
    return TooLongError(
        f"this count would take {span}. `plylab estimate` gives a close figure in seconds, "
        "and `plylab perft --force` counts all the same"
    )


def _growth_of_work(work: Sequence[int], leaves: Sequence[int], entries: int, plies: int) -> float:
    """While the table holds it all, work grows ever more slowly, since new positions run out.

    After that it grows more like the tree itself.
    """
    growth, earlier, tree = _growth_per_ply(work), _growth_per_ply(work[:-2]), _growth_per_ply(leaves)
    slowing = math.sqrt(math.log(growth) / math.log(earlier)) if 1 < growth < earlier else 1
    expected = float(work[-1])
    for _ in range(plies):
        if expected < entries:
            growth **= slowing
        expected *= growth if expected < entries else math.sqrt(growth * tree)
    return expected / work[-1]


def _growth_per_ply(sizes: Sequence[int]) -> float:
    """Over the last two plies, since the sides may differ. With no ply to judge by, 1."""
    plies = min(len(sizes) - 1, 2)
    return (sizes[-1] / sizes[-1 - plies]) ** (1 / plies) if plies > 0 else 1
