"""Move ordering, judged three ways: by nodes, by time, and by results at equal time."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.pipeline.report.answers import SIGNIFICANT, Answer, Frames, Section, select
from plylab.pipeline.report.marks import draw_leads
from plylab.pipeline.report.prose import elo_text, listing
from plylab.pipeline.report.style import GREY, new_figure, whole_ticks
from plylab.studies.connect4.report.common import Ratio
from plylab.studies.connect4.settings import ORDERING, Connect4Study

_MEASURES = {"nodes": "nodes", "search_ms": "CPU time"}


def answers(tables: Frames, settings: Connect4Study) -> Section:
    ratios = _ratios(tables)
    matches = select(tables["matches"], tournament=ORDERING)
    if not ratios and matches.empty:
        return
    sentences, rows = [], []
    if ratios:
        depth = max(ratios)
        changes = [ratios[depth][column].change(name) for column, name in _MEASURES.items()]
        sentences.append(f"{_judge_cost(ratios[depth])}: at depth {depth} it {listing(changes)}.")
        sentences += _timing_warning(ratios)
        rows += [
            (f"Ratio of {name} at depth {depth}", str(ratios[depth][column]))
            for column, name in _MEASURES.items()
        ]
    if not matches.empty:
        matches = matches.assign(time=matches["first"].str.partition(":")[2])
        leads = listing(f"{elo_text(match)} at {match.time}" for match in matches.itertuples())
        sentences.append(f"{_judge_play(matches)}: it scores {leads}.")
        rows += [(f"Lead at {match.time} a move", elo_text(match)) for match in matches.itertuples()]
    sample = (
        f" These matches have {settings.ordering.games:,} games each. A round robin's match between the two "
        "is a separate sample, and can come out differently by chance."
    )
    yield Answer(
        question="Does move ordering help significantly?",
        verdict=" ".join(sentences),
        figure=_figure(ratios, matches),
        table=pd.DataFrame(rows, columns=["With ordering against without", "Value (95% interval)"]),
        method=(
            "`ordered` against `deepening`, which differs in nothing else: it already tries the last "
            "iteration's best move first, but does not sort the rest. At equal depth both find the same "
            "values, so sorting gains strength only if the nodes it saves repay the heuristic calls it adds. "
            "The times come from separate jobs, and their intervals leave out changes in the machine's load."
            + (sample if len(matches) else "")
        ),
    )


def _ratios(tables: Frames) -> dict[int, dict[str, Ratio]]:
    ours, theirs = (select(tables["positions"], agent=agent) for agent in ("ordered", "deepening"))
    if ours.empty or theirs.empty:
        return {}
    return {
        depth: {
            column: Ratio(ours[ours.depth == depth], theirs[theirs.depth == depth], column)
            for column in _MEASURES
        }
        for depth in sorted(set(ours.depth) & set(theirs.depth))
    }


def _judge_cost(ratios: dict[str, Ratio]) -> str:
    saved = [name for column, name in _MEASURES.items() if ratios[column].high < 1]
    if len(saved) == 1:
        return f"In {saved[0]} alone"
    return "In search effort, yes" if saved else "These positions show no saving"


def _timing_warning(ratios: dict[int, dict[str, Ratio]]) -> list[str]:
    """At depth 1 there is nothing to sort, so a clear difference in time there comes from the machine."""
    idle = ratios[1]["search_ms"]
    if max(ratios) == 1 or not (idle.high < 1 or idle.low > 1):
        return []
    return [
        "Distrust that time: at depth 1, where both do the same work, theirs differ by "
        f"{abs(idle.value - 1):.0%}."
    ]


def _judge_play(matches: pd.DataFrame) -> str:
    decided = matches[matches.p_corrected < SIGNIFICANT]
    if decided.empty:
        reason = f"{matches.games.max():,} games show no significant difference"
        if (matches.p_value < SIGNIFICANT).any():  # its interval leaves out 0, which would puzzle a reader
            reason += f" once we allow for having tried {len(matches)} budgets"
        return f"In play at equal time it is undecided, as {reason}"
    if (decided.elo < 0).any():
        return f"In play at equal time, it hurts at {listing(decided.time[decided.elo < 0])}"
    where = "" if len(decided) == len(matches) else f" at {listing(decided.time)}"
    return f"In play at equal time, yes{where}"


def _figure(ratios: dict[int, dict[str, Ratio]], matches: pd.DataFrame) -> Figure:
    figure, panels = new_figure(bool(ratios) + (not matches.empty), height=3.4)
    if ratios:
        axes = panels[0]
        for (column, name), marker in zip(_MEASURES.items(), "os", strict=True):
            points = [at_depth[column] for at_depth in ratios.values()]
            errors = [[p.value - p.low for p in points], [p.high - p.value for p in points]]
            axes.errorbar(list(ratios), [p.value for p in points], errors, marker=marker, label=name)
        axes.axhline(1, color=GREY)
        axes.set(
            title="Cost at equal depth (below 1 is a saving)",
            xlabel="Depth (plies)",
            ylabel="With ordering / without",
            ylim=0,
        )
        whole_ticks(axes.xaxis)
        axes.legend(loc="lower left")
    if not matches.empty:
        axes = panels[-1]
        draw_leads(axes, matches, matches.time)
        axes.set(title="Strength at equal time", xlabel="CPU time per move", ylabel="Elo gained by ordering")
    return figure
