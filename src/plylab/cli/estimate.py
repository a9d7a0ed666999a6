from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from plylab.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    SeedOption,
    progress_bar,
    show,
)
from plylab.perft.estimation.spec import DEFECTS, METHODS, REWARDS, Tuning
from plylab.text import parse_count

if TYPE_CHECKING:
    from plylab.perft.estimation.result import PerftEstimate

_HEAVY_TAIL = 0.05


def command(
    game: GameArgument,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="The length of the sequences, in plies.")],
    position: PositionOption = None,
    moves: MovesOption = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(METHODS)}.")] = "best",
    split: Annotated[bool, typer.Option("--split", help="Let a policy or weighted grow a tree.")] = False,
    unbiased: Annotated[
        bool, typer.Option("--unbiased", help="Run a policy in rounds, steered by earlier rounds alone.")
    ] = False,
    walks: Annotated[str | None, typer.Option(metavar="N", help="The budget in walks. Default: 1e6.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The budget in CPU seconds.")] = None,
    rel_error: Annotated[float | None, typer.Option(help="The relative standard error to reach.")] = None,
    threads: Annotated[int, typer.Option(help="They change the time taken, not the result.")] = 1,
    split_threshold: Annotated[
        str, typer.Option(metavar="N", help="The walks after which a leaf is split.")
    ] = str(Tuning.split_threshold),
    exploration: Annotated[float, typer.Option(help="C of uct.")] = Tuning.exploration,
    reward: Annotated[
        str, typer.Option(help=f"Of softmax and exp3: {' or '.join(REWARDS)}.")
    ] = Tuning.reward,
    temperature: Annotated[float, typer.Option(help="T of softmax.")] = Tuning.temperature,
    cooling: Annotated[float, typer.Option(help="How fast softmax-decreasing lowers T.")] = Tuning.cooling,
    defect: Annotated[
        str, typer.Option(help=f"What weighted splits by: {' or '.join(DEFECTS)}.")
    ] = Tuning.defect,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Estimate the number of move sequences of DEPTH plies by random walks, with a 95% interval."""
    tuning = Tuning(parse_count(split_threshold), exploration, reward, temperature, cooling, defect)
    from plylab.perft.estimation.estimate import estimate_perft

    with progress_bar("Walking") as progress:
        result = estimate_perft(
            game,
            depth,
            position=position,
            moves=moves,
            method=method,
            split=split,
            unbiased=unbiased,
            walks=None if walks is None else parse_count(walks),
            seconds=seconds,
            rel_error=rel_error,
            seed=seed,
            threads=threads,
            tuning=tuning,
            progress=progress,
        )
    show(as_json, asdict(result), "\n".join(_describe(result, depth, split)))


def _describe(result: "PerftEstimate", depth: int, split: bool) -> list[str]:
    width = max(map(len, ["move", *result.moves]))
    if result.exact:
        lines = [f"{name:{width}}  {move.estimate:>20,}" for name, move in result.moves.items()]
        return [*lines, f"perft({depth}) = {result.estimate:,} exactly: counting was cheaper than walking"]
    lines = [f"{'move':{width}}  {'estimate':>12}  {'std error':>9}  {'visits':>13}"]
    for name, move in result.moves.items():
        lines.append(f"{name:{width}}  {move.estimate:12.6e}  {move.std_error:9.2e}  {move.visits:13,}")
    lines += [
        "",
        f"perft({depth}) is about {result.estimate:.7e}, with a standard error of {result.std_error:.2e} "
        f"(relative {result.rel_error:.1e})",
        f"95% interval: {result.low:.7e} to {result.high:.7e}",
        f"{result.method}: {result.walks:,} walks in {result.cpu_seconds:.2f} CPU s, "
        f"{result.wasted_share:.0%} of them not counted; {result.tree_nodes:,} positions stored, "
        f"to ply {result.tree_depth}",
        f"The largest walk is {result.largest_share:.1e} of the estimate"
        + (": few walks carry it, so distrust the interval." if result.largest_share > _HEAVY_TAIL else "."),
    ]
    if result.biased:
        extent = "often by more than the interval" if split else "slightly, at small budgets"
        lines.append(f"This method is biased: it runs low, {extent}. --unbiased removes that.")
    return lines
