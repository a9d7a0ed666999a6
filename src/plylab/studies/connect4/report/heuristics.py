"""Each heuristic against a constant evaluation, at equal depth."""

import pandas as pd

from plylab.agents.spec import parse_agent
from plylab.games.connect4.spec import CONNECT4_HEURISTICS, CONNECT4_STANDARD_SIZE
from plylab.pipeline.report.answers import SIGNIFICANT, Answer, Check, Frames, Section, select
from plylab.pipeline.report.marks import draw_leads
from plylab.pipeline.report.prose import code, code_listing, elo_text, listing, rating_text
from plylab.pipeline.report.style import new_figure
from plylab.studies.connect4.settings import HEURISTICS, Connect4Study

# With fewer games, or where search sees most of the game anyway, a sound heuristic could fail the check.
_FEWEST_GAMES_TO_CHECK = 60
_DEEPEST_TO_CHECK = 8
_COUNTS = {
    "threats": "open lines, and cells that would complete four",
    "lines": "open lines of four",
    "centre": "the lines through each disc's cell",
}


def answers(tables: Frames, settings: Connect4Study) -> Section:
    matches = select(tables["matches"], tournament=HEURISTICS)
    if matches.empty:
        return
    matches = matches.assign(heuristic=[parse_agent(agent).options["eval"] for agent in matches["first"]])
    depth, games = settings.heuristics.depth, settings.heuristics.games
    figure, [axes] = new_figure(height=2.8)
    draw_leads(axes, matches, matches.heuristic)
    axes.set(xlabel="Heuristic", ylabel="Lead (Elo), with 95% interval")
    table = pd.DataFrame(
        {
            "Heuristic": matches.heuristic,
            "Counts": matches.heuristic.map(_COUNTS),
            "Won": matches.wins,
            "Drawn": matches.draws,
            "Lost": matches.losses,
            "Elo (95% interval)": [rating_text(row) for row in matches.itertuples()],
        }
    )
    yield Answer(
        question="Does the heuristic beat a constant evaluation?",
        verdict=_verdict(matches, depth),
        figure=figure,
        table=table,
        method=(
            f"`ordered:{depth}` on both sides, {games:,} games a match. With a constant "
            "evaluation an agent still sees every win and loss within its depth, and otherwise moves at "
            f"random. The other answers use {code(CONNECT4_HEURISTICS[0])} unless an agent says otherwise."
        ),
    )
    standard = settings.board == CONNECT4_STANDARD_SIZE
    if standard and games >= _FEWEST_GAMES_TO_CHECK and depth <= _DEEPEST_TO_CHECK:
        for match in matches[matches.heuristic == CONNECT4_HEURISTICS[0]].itertuples():
            what = f"Connect Four: the heuristic beats a constant at depth {depth}"
            yield Check(
                what, f"{games:,} games", "an interval above 0", elo_text(match), bool(match.elo_low > 0)
            )


def _verdict(matches: pd.DataFrame, depth: int) -> str:
    def leads(rows: pd.DataFrame) -> str:
        return listing(f"{elo_text(row)} for {code(row.heuristic)}" for row in rows.itertuples())

    better = (matches.p_corrected < SIGNIFICANT) & (matches.elo > 0)
    sentences = [f"At depth {depth} the lead is {leads(matches[better])}."] if better.any() else []
    if better.all():
        return f"Yes. {sentences[0]}"
    others = code_listing(matches.heuristic[~better])
    return " ".join([*sentences, f"These games show no significant lead for {others}."])
