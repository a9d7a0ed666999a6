from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from plylab.cli.common import JsonOption, MovesOption, PositionOption, progress_bar, show

if TYPE_CHECKING:
    from plylab.interop.bisect import Bisection

ENGINE_OPTION = typer.Option(
    "--engine", metavar="CMD", help="A UCI engine with `go perft`, or a perftree script."
)
ProtocolOption = Annotated[str, typer.Option(help="The engine's: auto, uci or perftree.")]
TimeoutOption = Annotated[float, typer.Option(help="Seconds to wait for each answer of the engine.")]


def command(
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="The greatest perft depth to compare.")],
    engine: Annotated[str, ENGINE_OPTION],
    position: PositionOption = None,
    moves: MovesOption = None,
    protocol: ProtocolOption = "auto",
    timeout: TimeoutOption = 60,
    as_json: JsonOption = False,
) -> None:
    """Find where another chess program's perft goes wrong. Exits 1 if it does."""
    from plylab.interop.bisect import bisect_engine

    with progress_bar("Comparing") as progress:
        found = bisect_engine(
            depth,
            engine,
            position=position,
            moves=moves,
            protocol=protocol,
            timeout=timeout,
            progress=progress,
        )
    if found.position is None:
        show(as_json, asdict(found), f"No difference up to depth {depth}.")
        return
    show(as_json, asdict(found), describe(found))
    raise typer.Exit(1)


def describe(found: "Bisection") -> str:
    moves_by_label = {"path": found.path, "missing": found.missing, "extra": found.extra}
    lines = [f"{label:<9}{' '.join(listed) or '-'}" for label, listed in moves_by_label.items()]
    return "\n".join([f"position {found.position}", *lines, found.diagnosis])
