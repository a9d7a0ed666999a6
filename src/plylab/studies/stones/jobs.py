"""What share of piles is hot under each rule, and how much faster dynamic programming is than recursion."""

import numpy as np

from plylab.games.periods import eventual_period
from plylab.games.stones.game import Stones
from plylab.games.stones.solver import Flags, hot_piles, hot_starts_by_formula
from plylab.native.stopwatch import Stopwatch
from plylab.pipeline.results import Measurement, Row
from plylab.studies.timed_search import timed_search

_COLD_PILES_LISTED = 60
_FITTED_DECADES = 2
_FITTED_POINTS = 21
_RECURSION_STEP = 5
_LEAST_TIMED_SECONDS = 0.02


def sweep(rule: str, plays: list[str], largest: int) -> Measurement:
    shares, patterns = [], []
    for play in plays:
        hot = hot_piles(Stones(largest, rule, play), largest)
        labels: Row = {"rule": rule, "play": play}
        shares += [labels | _share(hot, limit, "dynamic programming") for limit in _decades(largest)]
        patterns.append(labels | _pattern(hot))
    return Measurement({"stones": shares, "patterns": patterns})


def start_divisors(largest: int, checked_to: int) -> Measurement:
    """Here each start is a game of its own, so dynamic programming is quadratic and a formula takes over."""
    formula = hot_starts_by_formula(largest)
    starts = range(1, checked_to + 1)
    swept = np.array([True, *(hot_piles(Stones(start, divides="start"), start)[-1] for start in starts)])
    labels: Row = {"rule": "divisors of the start", "play": "misere"}
    rows = [
        labels
        | (
            _share(swept, limit, "dynamic programming")
            if limit <= checked_to
            else _share(formula, limit, "formula")
        )
        for limit in _decades(largest)
    ]
    check = {"starts": checked_to, "agreeing": np.count_nonzero(swept[1:] == formula[1 : checked_to + 1])}
    return Measurement({"stones": rows, "start_check": [check]})


def race(largest: int, recursion_to: int) -> Measurement:
    small = [*range(_RECURSION_STEP, recursion_to, _RECURSION_STEP), recursion_to]
    rows = []
    for pile in small:
        found = timed_search(Stones(pile), f"minimax:{pile}")
        rows.append(_timing("recursion", pile, found.value > 0, found.nodes, found.cpu_seconds))
    for pile in sorted({*small, *_decades(largest)}):
        game = Stones(pile)
        hot = hot_piles(game, pile)[-1]
        runs, watch = 0, Stopwatch()
        while watch.seconds < _LEAST_TIMED_SECONDS or not runs:
            hot_piles(game, pile)
            runs += 1
        rows.append(_timing("dynamic programming", pile, hot, pile + 1, watch.seconds / runs))
    return Measurement({"speed": rows})


def warm() -> None:
    race(largest=1, recursion_to=1)
    hot_piles(Stones(10, "primes"), 10)


def _decades(largest: int) -> list[int]:
    return [*(10**power for power in range(1, len(str(largest - 1)))), largest]


def _share(hot: Flags, limit: int, method: str) -> Row:
    count = int(np.count_nonzero(hot[1 : limit + 1]))
    return {
        "limit": limit,
        "hot": count,
        "cold": limit - count,
        "hot_percent": 100 * count / limit,
        "method": method,
    }


def _timing(method: str, pile: int, hot: bool, positions: int, seconds: float) -> Row:
    return {"method": method, "pile": pile, "hot": bool(hot), "positions": positions, "cpu_seconds": seconds}


def _pattern(hot: Flags) -> Row:
    """The period of the cold piles, if any, and the power of N by which their number up to N grows."""
    largest, cold = len(hot) - 1, np.flatnonzero(~hot)
    period = eventual_period(hot[1:])
    limits = np.geomspace(max(1, largest / 10**_FITTED_DECADES), largest, _FITTED_POINTS).round()
    counts = np.searchsorted(cold[cold > 0], limits, side="right")

    def exponent(points: slice) -> float | None:
        if not counts[points].all():
            return None
        return round(float(np.polyfit(np.log(limits[points]), np.log(counts[points]), 1)[0]), 4)

    return {
        "largest": largest,
        "first_cold_piles": " ".join(map(str, cold[:_COLD_PILES_LISTED])),
        "period": period and period.length,
        "period_start": period and period.start + 1,
        "growth": exponent(slice(None)),
        "growth_early": exponent(slice(_FITTED_POINTS // 2 + 1)),
        "growth_late": exponent(slice(_FITTED_POINTS // 2, None)),
    }
