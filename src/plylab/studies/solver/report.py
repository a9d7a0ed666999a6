"""The solver study's page of the report: who wins each board, and agents' moves graded by the solver."""

import math

import pandas as pd

from plylab.intervals import mean_of
from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.charts import Chart, label
from plylab.pipeline.report.plots import dots, lines
from plylab.pipeline.report.prose import capital, code, listing, number, paragraphs, share_with_ends
from plylab.studies.solver.published import LENGTHS_SOURCE, PERFECT_PLAY, WINNERS_SOURCE
from plylab.studies.solver.settings import SolverStudy
from plylab.studies.verdict_prose import summed_up
from plylab.studies.verdicts import HELPS, HURTS, NO_EFFECT, Verdict, judge

TITLE = "Connect Four against perfect play"
INTRO = (
    "A solver finds a position's **value**: a win, a draw or a loss if both sides play perfectly. That "
    "settles whole boards, named columns x rows, and grades a move: one that lowers the value is a "
    "**mistake**."
)

_WINNERS = {"win": "first player", "loss": "second player"}
_MISTAKES = ["Mistakes (% of moves)", "Low", "High"]


def section(tables: Frames, settings: SolverStudy) -> Section:
    boards, grades, steps = tables["boards"], tables["grades"], tables["steps"]
    if len(boards):
        boards = boards.sort_values(["columns", "rows"]).set_index("board")
        yield _who_wins(boards, settings)
        winners, lengths = pd.DataFrame(PERFECT_PLAY).to_dict("records")
        what = "Connect Four: who wins each board", "Connect Four: length of a perfect game"
        yield from check_equal(what[0], WINNERS_SOURCE, winners, boards.outcome.to_dict())
        yield from check_equal(what[1], LENGTHS_SOURCE, lengths, boards.length.to_dict())
    if len(grades):
        others = grades[~grades.agent.isin({*steps.get("shallow", ()), *steps.get("deep", ())})]
        yield _ranking(others if len(others) > 1 else grades, settings)
    if len(steps):
        yield _deeper(grades.set_index("agent"), steps)


def _who_wins(boards: pd.DataFrame, settings: SolverStudy) -> Answer:
    won = {who: boards.index[boards.outcome == outcome] for outcome, who in _WINNERS.items()}
    parts = [f"the {who} wins on {listing(named)}" for who, named in won.items() if len(named)]
    if len(drawn := boards.index[boards.outcome == "draw"]):
        many = f"{'the other' if parts else 'all'} {len(drawn)} boards"
        parts.append(f"{drawn[0]} is drawn" if len(drawn) == 1 else f"{many} are drawn")
    cells = [
        f"{_WINNERS[row.outcome]}, disc {row.length}" if row.outcome in _WINNERS else "draw"
        for row in boards.itertuples()
    ]
    grid = boards.assign(cell=cells).pivot_table("cell", "rows", "columns", aggfunc="first")
    hardest = boards.loc[boards.nodes.idxmax()]
    mistakable = "6x7" in boards.index and "7x6" not in boards.index
    return Answer(
        "Who wins Connect Four with perfect play?",
        f"{capital('; '.join(parts))}.\n\n{_agreement(boards)}"
        + " The standard board is 7x6, not 6x7, and this run did not solve it." * mistakable,
        table=grid.rename(columns="{} columns".format).rename_axis(index="Rows", columns=None).reset_index(),
        method="The table names the disc that wins when the winner hurries and the loser delays. Each board "
        f"was solved from empty, with no opening book, one thread and a table of {settings.table_mb} MB. The "
        f"hardest, {hardest.name}, took {hardest.nodes:,} nodes and {number(hardest.cpu_seconds)} CPU "
        "seconds.",
    )


def _agreement(boards: pd.DataFrame) -> str:
    known = [board for board in boards.index if board in PERFECT_PLAY]
    if wrong := [board for board in known if boards.outcome[board] != PERFECT_PLAY[board][0]]:
        return f"That contradicts {WINNERS_SOURCE}'s table on {listing(wrong)}."
    if not known:
        return "There is no published value to compare with."
    where = "" if len(known) == len(boards) else f", which has {len(known)} of these boards"
    return f"That agrees with {WINNERS_SOURCE}'s table{where}."


def _mistakes(grade: pd.Series) -> tuple[float, float, float]:
    return 1 - grade.kept_share, 1 - grade.kept_high, 1 - grade.kept_low


def _percents(grade: pd.Series) -> list[float]:
    return [100 * share for share in _mistakes(grade)]


def _ranking(grades: pd.DataFrame, settings: SolverStudy) -> Answer:
    rows = list(grades.sort_values("kept_share", ascending=False, kind="stable").itertuples())
    best, worst = rows[0], rows[-1]
    verdict, chart = f"{code(best.agent)} errs on **{share_with_ends(*_mistakes(best))}** of its moves", None
    if worst.kept < best.kept:
        lead = f"at most {math.ceil(100 * (best.kept_high - rows[1].kept_low))} points ahead of the next"
        doubt = lead if rows[1].kept_high >= best.kept_low else "by a clear margin"
        verdict += (
            f", and {code(worst.agent)} on {1 - worst.kept_share:.1%}.\n\n"
            f"It ranks first of these {len(rows)} agents, {doubt}"
        )
        ends = " to ".join(f"{1 - row.kept_share:.1%} ({label(row.agent)})" for row in (best, worst))
        data = pd.DataFrame([(row.agent, *_percents(row)) for row in rows], columns=["Agent", *_MISTAKES])
        chart = Chart("mistakes", f"The share of mistakes runs from {ends}", data, dots(data, xlim=(0, None)))
    table = {
        "Agent": [row.agent for row in rows],
        "Mistakes": [share_with_ends(*_mistakes(row)) for row in rows],
        "Wins thrown away": [
            share_with_ends(row.thrown_share, row.thrown_low, row.thrown_high) for row in rows
        ],
        "Mean depth": [row.mean_depth or None for row in rows],
    }
    return Answer(
        "How often does a search make a mistake in Connect Four?",
        f"In {best.positions:,} hard positions, {verdict}.",
        chart,
        pd.DataFrame(table),
        f"Each agent made one move in the same positions on 7x6: {best.won_positions:,} won and "
        f"{best.positions - best.won_positions:,} drawn for the mover. They come from {settings.min_discs} "
        f"to {settings.max_discs} random moves that allow no win in one, and each has a mistake that does "
        "not lose at once. A slower win is no mistake. The intervals are Wilson's. `eval=` picks another "
        "heuristic.",
        headline=True,
    )


def _deeper(grades: pd.DataFrame, steps: pd.DataFrame) -> Answer:
    verdicts = [_judge_step(step, grades.positions[step.deep], len(steps)) for step in steps.itertuples()]
    rungs = {
        (step.family, depth): agent
        for step in steps.itertuples()
        for depth, agent in ((step.shallow_depth, step.shallow), (step.deep_depth, step.deep))
    }
    data = pd.DataFrame(
        [(*rung, *_percents(grades.loc[agent])) for rung, agent in rungs.items()],
        columns=["Agent", "Depth (plies)", *_MISTAKES],
    )
    ends = data[data.Agent == data.Agent[0]].iloc[[0, -1]].itertuples(index=False)
    span = " to ".join(f"{share:.0f}% at depth {depth}" for _, depth, share, *_ in ends)
    table = steps[["shallow", "deep", "mended", "spoiled"]].set_axis(
        ["From", "To", "Mistakes mended", "New mistakes"], axis=1
    )
    table["Verdict"] = list(map(str, verdicts))
    return Answer(
        "Does a deeper search always make fewer mistakes?",
        paragraphs(
            _judge_depth(steps, verdicts),
            f"Over all steps, looking deeper mended {steps.mended.sum():,} mistakes and made "
            f"{steps.spoiled.sum():,} new ones.",
        ),
        Chart("depth", f"Mistakes go from {span}", data, lines(data, ylim=(0, None)))
        if any(verdict.kind != NO_EFFECT for verdict in verdicts)
        else None,
        table,
        "Each step compares two depths on the same positions, by McNemar's exact test, corrected for the "
        "number of steps. A bound is in percentage points of all moves.",
    )


def _judge_step(step: pd.Series, positions: int, comparisons: int) -> Verdict:
    """One change is added each way, so that a step which changed nothing still has a bound."""
    unchanged = positions - step.mended - step.spoiled
    gain = mean_of([100] * (step.mended + 1) + [-100] * (step.spoiled + 1) + [0] * unchanged)
    ends = gain.estimate - gain.margin, gain.estimate + gain.margin
    return judge(gain.estimate, ends, step.p_value, samples=positions, comparisons=comparisons, unit="points")


def _judge_depth(steps: pd.DataFrame, verdicts: list[Verdict]) -> str:
    if len(worse := steps.loc[[verdict.kind == HURTS for verdict in verdicts]]):
        named = listing(f"{code(step.shallow)} to {code(step.deep)}" for step in worse.itertuples())
        return f"No: going from {named} makes significantly more mistakes."
    if all(verdict.kind == HELPS for verdict in verdicts):
        return "On the whole, yes: every step in depth makes significantly fewer mistakes."
    return f"Against the depth before, {summed_up(map(code, steps.deep), verdicts)}."
