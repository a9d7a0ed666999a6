from typing import Annotated

import typer

from plylab.cli.common import GameArgument, MovesOption, PositionOption, SeedOption

_INTERRUPTED = 130


def command(
    game: GameArgument,
    first: Annotated[
        str,
        typer.Argument(metavar="FIRST", help="Who moves first: human, perfect, engine:1s or any agent."),
    ] = "human",
    second: Annotated[
        str | None,
        typer.Argument(metavar="SECOND", help="By default the computer if FIRST is human, and else you."),
    ] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    seed: SeedOption = 0,
    circle: Annotated[bool, typer.Option("--circle", help="Draw coins as a ring.")] = False,
) -> None:
    """Play one game and show every position. By default it is you against the computer."""
    from plylab.arena.play import play_game

    try:
        play_game(game, first, second, position=position, moves=moves, seed=seed, circle=circle)
    except KeyboardInterrupt:
        print("\nStopped: interrupted.")
        raise typer.Exit(_INTERRUPTED) from None
