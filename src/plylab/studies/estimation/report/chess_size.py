"""How large the tree of chess is."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from plylab.pipeline.report.answers import Answer, Frames, Section, check_estimate, select
from plylab.pipeline.report.prose import number, plus_minus, scientific
from plylab.pipeline.report.style import BLUE, GREY, new_figure
from plylab.studies.estimation.published import CHALLENGE_PERFT, CHALLENGE_SOURCE, CHESS_ESTIMATES
from plylab.studies.estimation.report.common import DIVIDE_DEPTH, check_furthest, unsigned_percent
from plylab.studies.estimation.report.sizes import METHOD, Run, known_cases, table_row, tail_warning
from plylab.studies.perft.published import (
    CHESS_DIVIDE_12,
    CHESS_DIVIDE_12_SOURCE,
    CHESS_PERFT,
    CHESS_PERFT_SOURCE,
)

_WALKS_TO_CHECK_MOVES = 50_000
"""With fewer, a move's standard error rests on so few batches that the check would raise false alarms."""
_STANDARD_ERRORS_IN_MARGIN = 1.96


def chess_sizes(tables: Frames) -> dict[int, Run]:
    """The run with the most walks at each depth."""
    runs = [select(tables["pooled"], question=question, case="start") for question in ("size", "long")]
    ordered = sorted(
        (run for each in runs for run in each.itertuples()), key=lambda run: (run.depth, run.walks)
    )
    return {run.depth: run for run in ordered}


def answers(tables: Frames) -> Section:
    sizes = chess_sizes(tables)
    challenge = list(select(tables["pooled"], question="size", case="challenge").itertuples())
    if not sizes and not challenge:
        return
    known = {
        f"perft({depth})": (CHESS_PERFT[depth], run) for depth, run in sizes.items() if depth in CHESS_PERFT
    }
    if challenge:
        known["Edwards' challenge"] = CHALLENGE_PERFT, challenge[0]
    moves = select(tables["moves"], question="size", case="start", depth=DIVIDE_DEPTH)
    rows = [
        table_row(str(depth), run, CHESS_PERFT.get(depth)) | _published(depth) for depth, run in sizes.items()
    ]
    rows += [table_row(f"{run.depth}, Edwards' challenge", run, CHALLENGE_PERFT) for run in challenge]

    finding = ""
    if sizes:
        deepest = sizes[max(sizes)]
        count = plus_minus(deepest.estimate, deepest.margin)
        finding = f"By random walks, chess has {count} move sequences of {deepest.depth} plies."
    sentences = [finding, tail_warning([*sizes.values(), *challenge])]
    figure = None
    if known:
        covered = sum(abs(run.estimate - truth) <= run.margin for truth, run in known.values())
        sentences.append(
            f"Where the count is known, the interval contains it in {covered} of {len(known)} cases."
        )
        figure, panels = new_figure(1 if moves.empty else 2)
        _draw_errors(
            panels[0], {name: (truth, run.estimate, run.margin) for name, (truth, run) in known.items()}
        )
        panels[0].set_title("Against exact counts")
        if not moves.empty:
            cases = {
                each.move: (CHESS_DIVIDE_12[each.move], each.estimate, 2 * each.std_error)
                for each in moves.itertuples()
            }
            _draw_errors(panels[1], dict(sorted(cases.items())))
            panels[1].set(title="perft(12) by first move", ylabel="Error (%), with 2 standard errors")
            panels[1].tick_params("x", rotation=90)
    verdict = " ".join(filter(None, [*sentences, _record(sizes)]))
    columns = ["Depth", "Estimate", "Exact", "Published estimate", "Walks", "Largest walk's share"]
    method = (
        f"{METHOD} Steven Edwards' challenge is the position after 1. Nc3 a6 2. d3. A published standard "
        "error is widened to a 95% interval here, to compare with ours."
    )
    table = pd.DataFrame(rows, columns=columns)
    yield Answer("How large is the tree of chess?", verdict, figure, table, method, finding)
    yield from _chess_checks(sizes, challenge, moves)


def _chess_checks(sizes: dict[int, Run], challenge: list[Run], moves: pd.DataFrame) -> Section:
    yield from check_furthest("Estimates of chess perft", CHESS_PERFT_SOURCE, known_cases(sizes, CHESS_PERFT))
    by_move = {
        each.move: (CHESS_DIVIDE_12[each.move], each.estimate, each.std_error)
        for each in moves.itertuples()
        if each.budget >= _WALKS_TO_CHECK_MOVES
    }
    yield from check_furthest("Estimates of perft(12) by first move", CHESS_DIVIDE_12_SOURCE, by_move)
    for run in challenge:
        yield check_estimate(
            "Estimate of the challenge", CHALLENGE_SOURCE, CHALLENGE_PERFT, run.estimate, run.std_error
        )
    for depth, theirs in CHESS_ESTIMATES.items():
        if depth in sizes and depth not in CHESS_PERFT and theirs.std_error:
            both = float(np.hypot(theirs.std_error, sizes[depth].std_error))
            what = f"Estimate of perft({depth}), by the error of both"
            yield check_estimate(what, f"{theirs.who}'s estimate", theirs.value, sizes[depth].estimate, both)


def _published(depth: int) -> dict[str, object]:
    if not (theirs := CHESS_ESTIMATES.get(depth)):
        return {}
    margin = _STANDARD_ERRORS_IN_MARGIN * (theirs.std_error or 0)
    value = plus_minus(theirs.value, margin) if margin else scientific(theirs.value, 6)
    return {"Published estimate": f"{value}, {theirs.who}"}


def _record(sizes: dict[int, Run]) -> str:
    """The deepest published run with an error and a time, beside ours."""
    for depth, theirs in sorted(CHESS_ESTIMATES.items(), reverse=True):
        if (run := sizes.get(depth)) and theirs.std_error and theirs.cpu_seconds:
            return (
                f"At depth {depth} the standard error is {unsigned_percent(run.std_error / run.estimate)} "
                f"after {number(run.cpu_seconds, 2)} CPU seconds; {theirs.who}'s published run reached "
                f"{unsigned_percent(theirs.std_error / theirs.value)} in {number(theirs.cpu_seconds, 2)} "
                "seconds, on another machine."
            )
    return ""


def _draw_errors(axes: Axes, cases: dict[str, tuple[float, float, float]]) -> None:
    truths, estimates, margins = np.array(list(cases.values()), float).T
    axes.axhline(0, color=GREY, linewidth=1)
    names = [name.replace(" ", "\n") for name in cases]
    axes.errorbar(names, 100 * (estimates / truths - 1), 100 * margins / truths, fmt="o", color=BLUE)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.set_ylabel("Error (%), with 95% interval")
