"""Exact counts: a deep chess perft in independent work units, and sequences against positions by ply."""

from collections import defaultdict

from plylab.games.chess.game import Chess
from plylab.native.stopwatch import Stopwatch
from plylab.perft.breakdown import perft_breakdown
from plylab.perft.counter import Counter
from plylab.perft.distinct import distinct_positions
from plylab.perft.exact import exact_perft
from plylab.perft.frontier import Frontier
from plylab.pipeline.results import Measurement, Row, Tables
from plylab.studies.perft.settings import START


def count_unit(
    position: str, depth: int, frontier_ply: int, unit: int, units: int, hash_mb: int
) -> Measurement:
    """Count from one slice of the merged frontier.

    Every job builds the same frontier for itself, which is quicker than reading it from a file. Neighbouring
    rows are close relatives, so a slice keeps most of its transpositions.
    """
    game = Chess()
    root, watch = game.parse(position), Stopwatch()
    frontier = Frontier.at(game, root, frontier_ply)
    share = slice(len(frontier) * unit // units, len(frontier) * (unit + 1) // units)
    counts = Counter(game, root, depth, hash_mb).count(frontier.rows[share], depth - frontier_ply)
    nodes = sum(paths * count for paths, count in zip(frontier.paths[share].tolist(), counts, strict=True))
    row = {
        "position": START if root.without_counters() == game.start else game.fen(root),
        "depth": depth,
        "unit": unit + 1,
        "frontier_ply": frontier_ply,
        "frontier_positions": len(counts),
        "nodes": nodes,
        "cpu_seconds": watch.seconds,
    }
    return Measurement({"units": [row]})


def count_plies(game: str, plies: int) -> Measurement:
    """The move sequences and the distinct positions at each ply from the start."""
    positions = distinct_positions(game, plies).by_ply
    counts = {depth: exact_perft(game, depth) for depth in range(1, plies + 1)}
    rows = [
        _count_row(game, START, depth, count.nodes, count.cpu_seconds, positions=positions[depth])
        for depth, count in counts.items()
    ]
    return Measurement({"counts": rows})


def summarize(tables: Tables) -> Tables:
    """Add up the work units of each deep count."""
    by_count: defaultdict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in tables.get("units", []):
        by_count[row["position"], row["depth"]].append(row)
    deep = [
        _count_row(
            "chess",
            position,
            depth,
            sum(unit["nodes"] for unit in units),
            sum(unit["cpu_seconds"] for unit in units),
            units=len(units),
        )
        for (position, depth), units in sorted(by_count.items())
    ]
    return {**tables, "counts": [*tables.get("counts", []), *deep]}


def warm() -> None:
    for game in ("chess", "connect4"):
        count_plies(game, 3)
    perft_breakdown("chess", 1)


def _count_row(
    game: str,
    position: str,
    depth: int,
    nodes: int,
    cpu_seconds: float,
    positions: int | None = None,
    units: int | None = None,
) -> Row:
    return {
        "game": game,
        "position": position,
        "depth": depth,
        "nodes": nodes,
        "distinct_positions": positions,
        "work_units": units,
        "cpu_seconds": cpu_seconds,
    }
