"""Two more ways to draw the row that `Coins.render` gives: with its coins numbered, and as a ring."""

import shutil
import sys
from collections import defaultdict
from functools import cache
from math import ceil, cos, dist, sin, tau
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]
Cell: TypeAlias = tuple[int, int]

_COINS_PER_LINE = 70
_ASPECT = 2  # a terminal's cells are about twice as tall as wide
_LEAST_RADIUS = 2
_SPACING = 1.25  # lines between neighbours; any closer and the sides look flat
_RADII_TRIED = 16  # a quarter of a line apart
_LABEL_DISTANCE = 1.8  # in lines, from a coin outwards
_LABEL_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_MOST_LABELS = 24
_WIDTH_OFF_TERMINAL = 200


def usable_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_OFF_TERMINAL


def numbered_row(row: str) -> str:
    lines = []
    for first in range(0, len(row), _COINS_PER_LINE):
        coins = range(first, min(first + _COINS_PER_LINE, len(row)))
        lines += [row[coins.start : coins.stop], "".join(str(coin % 10) for coin in coins)]
        if len(row) > 10:
            lines.append("".join(f"{coin:<10}" for coin in coins[::10]).rstrip())
    return "\n".join(lines)


def ring(row: str, width: int, numbered: bool = False) -> str:
    """Clockwise from the top, within `width` columns.

    Where that is too narrow to give each coin a cell, neighbours share one: `o` means that some are left.
    """
    margin = numbered * (_ASPECT * _LABEL_DISTANCE + len(str(len(row))))
    radius = _radius(len(row), max(_LEAST_RADIUS, ((width - 1) / 2 - margin - 1) / _ASPECT))
    places: dict[Cell, set[str]] = defaultdict(set)
    for cell, place in zip(_cells(len(row), radius), row, strict=True):
        places[cell].add(place)
    canvas = {cell: kinds.pop() if len(kinds) == 1 else "o" for cell, kinds in places.items()}
    if numbered:
        step = next(step for step in _LABEL_STEPS if len(row) <= step * _MOST_LABELS)
        for coin, (line, column) in list(enumerate(_cells(len(row), radius + _LABEL_DISTANCE)))[::step]:
            if len(row) - coin > step / 2:  # or it would run into the 0
                left = column - (len(str(coin)) - (column >= 0)) // 2
                canvas |= {(line, left + offset): digit for offset, digit in enumerate(str(coin))}
    return _drawn(canvas)


def _drawn(canvas: dict[Cell, str]) -> str:
    top, left = (min(axis) for axis in zip(*canvas, strict=True))
    lines = [""] * (max(canvas)[0] - top + 1)
    for (line, column), character in sorted(canvas.items()):
        lines[line - top] = lines[line - top].ljust(column - left) + character
    return "\n".join(lines)


@cache
def _radius(coins: int, largest: float) -> float:
    """Of the radii just large enough to part the coins, the one that rounding to cells distorts least."""
    least = max(_LEAST_RADIUS, min(ceil(coins * _SPACING / tau), largest - _RADII_TRIED / 8))
    radii = [least + quarter / 4 for quarter in range(_RADII_TRIED) if least + quarter / 4 <= largest]
    parted = [radius for radius in radii if len(set(_cells(coins, radius))) == coins]

    def distortion(radius: float) -> float:
        pairs = zip(_points(coins, radius), _cells(coins, radius), strict=True)
        return sum(dist(point, (line, column / _ASPECT)) for point, (line, column) in pairs)

    return min(parted, key=distortion, default=largest)


def _points(coins: int, radius: float) -> list[Point]:
    return [(-radius * cos(tau * coin / coins), radius * sin(tau * coin / coins)) for coin in range(coins)]


@cache
def _cells(coins: int, radius: float) -> list[Cell]:
    # The inner rounding keeps mirror images alike where a coin lies halfway between two cells.
    return [
        (round(round(down, 9)), round(round(_ASPECT * right, 9))) for down, right in _points(coins, radius)
    ]
