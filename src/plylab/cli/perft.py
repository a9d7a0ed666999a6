from dataclasses import asdict
from typing import Annotated, TypedDict

import typer

from plylab.cli.common import GameArgument, JsonOption, MovesOption, PositionOption, progress_bar, show
from plylab.text import parse_count


class _Start(TypedDict):
    position: str | None
    moves: str | None


def command(
    game: GameArgument,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="In plies.")],
    position: PositionOption = None,
    moves: MovesOption = None,
    divide: Annotated[bool, typer.Option("--divide", help="Show the count after each first move.")] = False,
    stats: Annotated[
        bool, typer.Option("--stats", help="Sort the last moves into captures, checks and so on. Slower.")
    ] = False,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Count the different positions at each ply.")
    ] = False,
    hash_mb: Annotated[
        str, typer.Option("--hash", metavar="MB", help="The table's size; 0 for none.")
    ] = "256",
    threads: Annotated[int, typer.Option("--threads", metavar="N", help="How many threads count.")] = 1,
    force: Annotated[bool, typer.Option("--force", help="Count even if it would take days.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Count the move sequences of DEPTH plies exactly."""
    from plylab.games.loader import load_game
    from plylab.perft.breakdown import perft_breakdown
    from plylab.perft.distinct import distinct_positions
    from plylab.perft.exact import exact_perft

    rules, megabytes = load_game(game), parse_count(hash_mb)
    start = _Start(position=position, moves=moves)
    lines: list[str] = []
    extras: dict[str, object] = {}
    seconds = 0.0
    # These two have the lower limits, so they go first: a refusal then wastes no long count.
    if distinct:
        with progress_bar("Merging positions") as progress:
            positions = distinct_positions(rules, depth, **start, progress=progress)
        extras["distinct"], seconds = positions.by_ply, seconds + positions.cpu_seconds
        lines += [f"Positions at ply {ply}: {size}" for ply, size in enumerate(positions.by_ply)]
    if stats:
        with progress_bar("Sorting the last moves") as progress:
            breakdown = perft_breakdown(rules, depth, **start, force=force, progress=progress)
        extras["stats"], seconds = breakdown.traits, seconds + breakdown.cpu_seconds
        lines += [f"{name.replace('_', ' ').capitalize()}: {size}" for name, size in breakdown.traits.items()]
    with progress_bar("Counting") as progress:
        count = exact_perft(
            rules, depth, **start, hash_mb=megabytes, threads=threads, force=force, progress=progress
        )
    by_move = [*(f"{move}: {nodes}" for move, nodes in count.divide.items()), ""] if divide else []
    fields = {**asdict(count), **extras, "cpu_seconds": count.cpu_seconds + seconds}
    show(as_json, fields, "\n".join([*by_move, f"Nodes searched: {count.nodes}", *lines]))
