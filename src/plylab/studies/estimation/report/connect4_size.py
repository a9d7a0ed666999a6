"""How large the tree of Connect Four is."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.prose import plus_minus
from plylab.pipeline.report.style import BLUE, GREY, ORANGE, new_figure
from plylab.studies.estimation.report.common import check_furthest
from plylab.studies.estimation.report.sizes import HEAVY_TAIL, METHOD, known_cases, table_row, tail_warning
from plylab.studies.perft.published import CONNECT4_PERFT, CONNECT4_PERFT_SOURCE


def answers(tables: Frames) -> Section:
    runs = select(tables["pooled"], question="size", case="connect4")
    if runs.empty:
        return
    runs = runs.sort_values("depth")
    sizes = {run.depth: run for run in runs.itertuples()}
    alive = runs[runs["estimate"] > 0]
    trusted = [run for run in alive.itertuples() if run.largest_share <= HEAVY_TAIL]
    verdict = "".join(
        f"Connect Four has {plus_minus(run.estimate, run.margin)} move sequences of {run.depth} plies. "
        for run in trusted[-1:]
    )
    yield Answer(
        "How large is the tree of Connect Four?",
        (verdict + tail_warning(sizes.values())).strip() or "No sequence of these lengths was found.",
        _figure(alive),
        pd.DataFrame(table_row(str(depth), run, CONNECT4_PERFT.get(depth)) for depth, run in sizes.items()),
        f"{METHOD} Most intervals are smaller than the figure's marks. A row without walks was counted.",
    )
    yield from check_furthest(
        "Estimates of Connect Four perft", CONNECT4_PERFT_SOURCE, known_cases(sizes, CONNECT4_PERFT)
    )


def _figure(runs: pd.DataFrame) -> Figure:
    figure, [axes] = new_figure(height=3.4)
    axes.plot(runs["depth"], 7.0 ** runs["depth"], color=GREY, linewidth=1, label="7 moves at every ply")
    axes.plot(runs["depth"], runs["estimate"], color=BLUE)
    for doubtful, own in runs.groupby(runs["largest_share"] > HEAVY_TAIL):
        name, fill = ("doubtful estimate", "white") if doubtful else ("estimate", BLUE)
        axes.errorbar(own["depth"], own["estimate"], own["margin"], fmt="o", color=BLUE, mfc=fill, label=name)
    if known := [depth for depth in runs["depth"] if depth in CONNECT4_PERFT]:
        counts = [CONNECT4_PERFT[depth] for depth in known]
        axes.plot(known, counts, "x", color=ORANGE, zorder=3, markersize=8, label="exact")
    axes.set(yscale="log" if len(runs) else "linear", xlabel="Depth (plies)", ylabel="Move sequences")
    axes.legend()
    return figure
