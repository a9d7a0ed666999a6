"""A tournament's result as text, JSON, a CSV file and a figure."""

import io
import textwrap
import warnings
from dataclasses import asdict, astuple, replace
from pathlib import Path

from plylab.arena.tournament import Forfeit, TournamentResult
from plylab.files import write_atomically
from plylab.text import csv_line

_LONGEST_LABEL = 40
_MOST_CELLS_WITH_NUMBERS = 40
_INCHES_A_ROW = 0.27


def fields(result: TournamentResult) -> dict[str, object]:
    return asdict(replace(result, games=())) | {"games": len(result.games)}


def describe(result: TournamentResult, anchor: str | None = None) -> str:
    width = max(len("Entrant"), *(len(row.name) for row in result.ratings))
    lines = [f"  #  {'Entrant':{width}}    Elo    95% interval   points    won  drawn   lost  forfeits"]
    lines += [
        f"{rank:3}  {row.name:{width}} {round(row.elo):+6}  "
        f"{round(row.elo_low):+5} to {round(row.elo_high):+5} "
        f"{row.points:8,.1f} {row.wins:6,} {row.draws:6,} {row.losses:6,} {row.forfeits:9,}"
        for rank, row in enumerate(result.ratings, 1)
    ]
    games = f"Games: {len(result.games):,}, of which {result.distinct_games:,} distinct."
    lines += [f"{games} {anchor or 'The mean'} is at 0 Elo.", "", "Points of each row against each column"]
    cells = [[_points(points) or "." for points in row] for row in result.cross_table]
    size = 1 + max(len(str(len(cells))), *(len(cell) for row in cells for cell in row))
    lines.append(" " * 4 + "".join(f"{rank:{size}}" for rank in range(1, len(cells) + 1)))
    lines += [f"{rank:3} " + "".join(cell.rjust(size) for cell in row) for rank, row in enumerate(cells, 1)]
    first: dict[str, Forfeit] = {}
    for forfeit in result.forfeits:
        first.setdefault(forfeit.name, forfeit)
    if first:
        lines += ["", "Each entrant's first forfeit"]
        lines += [f"{name}, game {forfeit.game}: {forfeit.cause}" for name, forfeit in first.items()]
    return "\n".join(lines)


def write_table(path: Path, result: TournamentResult) -> None:
    """A row for each entrant: its standing, then its points against each of the others."""
    lines: list[list[object]] = [
        ["rank", *asdict(result.ratings[0]), *(f"vs {row.name}" for row in result.ratings)]
    ]
    for rank, (row, points) in enumerate(zip(result.ratings, result.cross_table, strict=True), 1):
        lines.append([rank, *(round(x, 1) if isinstance(x, float) else x for x in astuple(row)), *points])
    write_atomically(path, "".join(map(csv_line, lines)))


def draw(path: Path, result: TournamentResult, anchor: str | None) -> None:
    """Each entrant has a row with its name, so that none has to be told by its colour."""
    import numpy as np

    from plylab.pipeline.report.charts import BLUE, GREY, RED, new_figure

    rows, count = result.ratings, len(result.ratings)
    figure, (ratings, cross) = new_figure(2, height=1.6 + _INCHES_A_ROW * max(count, 6))
    across = _INCHES_A_ROW * min(max(count, 10), 80)
    figure.set(figwidth=7 + across, layout_engine="constrained")
    ratings.get_gridspec().set_width_ratios([4.5, across])  # type: ignore[union-attr]
    for at, row in enumerate(rows):
        colour = RED if row.forfeits else BLUE
        ratings.hlines(at, row.elo_low, row.elo_high, colour)
        ratings.plot(row.elo, at, "X" if row.forfeits else "o", color=colour, markersize=6)
    ratings.locator_params(axis="x", nbins=6)
    names = [f"{_shortened(row.name)}  {rank}" for rank, row in enumerate(rows, 1)]
    ratings.set_yticks(range(count), names, fontsize=9)
    ratings.set_ylim(count - 0.5, -0.5)
    ratings.axvline(0, color=GREY, linewidth=0.8)
    crosses = "\nA red cross: forfeited some games" * bool(result.forfeits)
    ratings.set_xlabel(f"Elo above {_shortened(anchor or 'the mean')}, with 95% interval{crosses}")

    points = np.array(result.cross_table, float)
    shares = points / (points + points.T)
    cross.imshow(shares, cmap="RdBu", vmin=-0.5, vmax=1.5, aspect="auto")
    for y, x in np.ndindex(shares.shape) if count <= _MOST_CELLS_WITH_NUMBERS else ():
        cross.text(x, y, _points(result.cross_table[y][x]), ha="center", va="center", size=7)
    for axis in (cross.xaxis, cross.yaxis):
        axis.set_ticks(range(count), map(str, range(1, count + 1)), fontsize=8)
    cross.set_xlabel("Points of each row against each column\nBlue: the row won more, red: fewer")
    cross.grid(False)
    title = f"{_shortened(rows[0].name)} is rated highest of {count}, after {len(result.games):,} games"
    close = sum(row.elo_high >= rows[0].elo_low for row in rows[1:])
    title += f". Its interval overlaps {close} other{'s' * (close > 1)}" * bool(close)
    figure.suptitle(textwrap.fill(title, 110), x=0.01, ha="left")
    with warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks: the rank still tells who
        figure.savefig(picture := io.BytesIO(), format="png")
    write_atomically(path, picture.getvalue())


def _points(points: float | None) -> str:
    return "" if points is None else f"{points:.1f}".removesuffix(".0")


def _shortened(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[1 - half :]}"
