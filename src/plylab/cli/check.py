from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from plylab.cli.bisect import ENGINE_OPTION, ProtocolOption, TimeoutOption, describe
from plylab.cli.common import GameArgument, JsonOption, SeedOption, progress_bar, show
from plylab.text import parse_count


def command(
    game: GameArgument,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="Perft counts, solver scores or best moves. --engine needs none."
        ),
    ] = None,
    max_nodes: Annotated[str, typer.Option(metavar="N", help="Skip perft counts above this.")] = "10^8",
    agent: Annotated[
        str | None, typer.Option(metavar="A", help="The agent to score on a chess suite of bm, am or dm.")
    ] = None,
    engine: Annotated[str | None, ENGINE_OPTION] = None,
    protocol: ProtocolOption = "auto",
    timeout: TimeoutOption = 60,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Run a test suite. Exits 1 if a case fails or a line cannot be read."""
    from plylab.interop.check import check_suite

    with progress_bar("Checking") as progress:
        result = check_suite(
            game,
            file,
            max_nodes=parse_count(max_nodes),
            agent=agent,
            engine=engine,
            protocol=protocol,
            timeout=timeout,
            seed=seed,
            progress=progress,
        )
    problems = [(problem.line, problem.message) for problem in result.failures]
    problems += [(problem.line, f"cannot be read: {problem.message}") for problem in result.unreadable]
    unreadable = f" ({len(result.unreadable):,} unreadable)" if result.unreadable else ""
    tally = f"{result.passed:,} passed, {result.failed:,} failed{unreadable}, {result.skipped:,} skipped"
    if engine is None:  # another program's time is not measured
        tally += f" in {result.cpu_seconds:.2f} CPU seconds"
    lines = [f"{'line' if file else 'case'} {number}: {message}" for number, message in sorted(problems)]
    if bisection := getattr(result, "bisection", None):
        lines += ["", "The first wrong count, bisected:", describe(bisection), ""]
    show(as_json, {"failed": result.failed, **asdict(result)}, "\n".join([*lines, tally]))
    if result.failed:
        raise typer.Exit(1)
