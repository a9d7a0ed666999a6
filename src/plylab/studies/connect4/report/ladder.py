"""Strength against depth."""

import pandas as pd

from plylab.intervals import add_up, mean_of
from plylab.pipeline.report.answers import SIGNIFICANT, Answer, Frames, Section, select
from plylab.pipeline.report.marks import draw_elo
from plylab.pipeline.report.prose import code, listing, rating_text, signed
from plylab.pipeline.report.style import GREY, label, new_figure
from plylab.studies.connect4.report.common import depths_of
from plylab.studies.connect4.settings import LADDER, Connect4Study

_MOST_MATCHES_NAMED = 4


def answers(tables: Frames, settings: Connect4Study) -> Section:
    matches = select(tables["matches"], tournament=LADDER)
    if matches.empty:
        return
    matches = matches.assign(deeper=depths_of(matches["first"]), shallower=depths_of(matches["second"]))
    matches, agent = matches.sort_values("deeper"), settings.ladder.agent
    figure, [axes] = new_figure(height=3.4)
    gaps = dict(list(matches.groupby(matches.deeper - matches.shallower)))
    for gap, rows in gaps.items():
        name, marker, shift = ("one ply less", "o", -0.08) if gap == 1 else ("two plies less", "s", 0.08)
        draw_elo(axes, rows.deeper + shift, rows, label=f"against {name}", marker=marker)
    axes.axhline(0, color=GREY)
    axes.set(xlabel=f"Depth of {label(agent)} (plies)", ylabel="Lead (Elo), with 95% interval")
    axes.set_xticks(sorted(set(matches.deeper)))
    figure.legend(loc="outside lower center", ncols=2)
    leads = {
        (row.deeper, row.deeper - row.shallower): rating_text(row)
        + ("*" if row.p_corrected < SIGNIFICANT else "")
        for row in matches.itertuples()
    }
    table = pd.DataFrame(
        [(depth, leads[depth, 1], leads.get((depth, 2), "")) for depth in gaps[1].deeper],
        columns=["Depth", "Elo over one ply less", "Elo over two plies less"],
    )
    yield Answer(
        question="Is deeper always better?",
        verdict=_judge_depth(matches) + _odd_and_even(gaps[1]),
        figure=figure,
        table=table,
        method=(
            f"{code(agent)} against itself, {matches.games.max():,} games a match. A star "
            f"marks a lead that is significant after Holm's correction for {len(matches)} comparisons."
        ),
    )


def _judge_depth(matches: pd.DataFrame) -> str:
    def named(rows: pd.DataFrame) -> str:
        return listing(f"{row.deeper} against {row.shallower}" for row in rows.itertuples())

    decided = matches.p_corrected < SIGNIFICANT
    better, worse = matches[decided & (matches.elo > 0)], matches[decided & (matches.elo < 0)]
    record = f"wins {len(better)} of {len(matches)} matches significantly"
    if not worse.empty:
        return f"No. The deeper search is significantly weaker at depth {named(worse)}. It {record}."
    if decided.all():
        return f"In this range, yes: the deeper search {record}."
    if better.empty:
        return f"No lead is significant: {matches.games.max():,} games a match are too few to tell."
    unclear = matches[~decided]
    rest = f"depth {named(unclear)}" if len(unclear) <= _MOST_MATCHES_NAMED else f"the other {len(unclear)}"
    return (
        f"It is never significantly worse. The deeper search {record}; {matches.games.max():,} games a match "
        f"do not decide {rest}."
    )


def _odd_and_even(steps: pd.DataFrame) -> str:
    """A remark on the zigzag, if the steps to even depths and those to odd ones differ beyond chance."""
    groups = [steps.elo[steps.deeper % 2 == parity] for parity in (0, 1)]
    if min(map(len, groups)) < 2:
        return ""
    even, odd = map(mean_of, groups)
    if not add_up([even, odd._replace(estimate=-odd.estimate)]).excludes_zero():
        return ""
    return (
        f" The gains zigzag: one more ply averages {signed(even.estimate)} Elo if it ends on an even depth, "
        f"and {signed(odd.estimate)} on an odd one."
    )
