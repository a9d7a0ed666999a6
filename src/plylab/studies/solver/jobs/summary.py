"""From graded moves to each agent's rates, and to a paired test of each step in depth."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean

from plylab.agents.spec import parse_agent
from plylab.arena.elo import holm
from plylab.pipeline.results import Row, Tables


def summarize(tables: Tables) -> Tables:
    moves: dict[str, list[Row]] = defaultdict(list)
    for row in tables["moves"]:
        moves[row["agent"]].append(row)
    return {"grades": [_grade(agent, rows) for agent, rows in moves.items()], "steps": _steps(moves)}


def _kept(row: Row) -> bool:
    return bool(row["after"] == row["before"])


def _grade(agent: str, rows: list[Row]) -> Row:
    wins = [row for row in rows if row["before"] == "win"]
    return {
        "agent": agent,
        "positions": len(rows),
        **_rate("kept", sum(map(_kept, rows)), len(rows)),
        "won_positions": len(wins),
        **_rate("thrown", sum(not _kept(row) for row in wins), len(wins)),
        "mean_depth": fmean(row["depth"] for row in rows),
        "mean_nodes": fmean(row["nodes"] for row in rows),
        "timed": rows[0]["timed"],
    }


def _rate(name: str, count: int, total: int) -> Row:
    """A share, with Wilson's 95% interval, which holds at 0 and 1 too."""
    from scipy.stats import binomtest  # slow to load, and the jobs do not need it

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return {
        name: count,
        f"{name}_share": count / total,
        f"{name}_low": float(low),
        f"{name}_high": float(high),
    }


def _steps(moves: dict[str, list[Row]]) -> list[Row]:
    """Compare each agent with the next deeper one that is the same in all else: McNemar's exact test."""
    from scipy.stats import binomtest

    families: dict[str, dict[int, str]] = defaultdict(dict)
    for agent in moves:
        spec = parse_agent(agent)
        if spec.budget.depth:
            family = ",".join([spec.name, *(f"{key}={value}" for key, value in sorted(spec.options.items()))])
            families[family][spec.budget.depth] = agent
    steps: list[Row] = []
    for family, agents in families.items():
        for shallow, deep in pairwise(sorted(agents)):
            pairs = zip(moves[agents[shallow]], moves[agents[deep]], strict=True)
            changes = [_kept(deeper) - _kept(shallower) for shallower, deeper in pairs]
            mended, spoiled = changes.count(1), changes.count(-1)
            steps.append(
                {
                    "family": family,
                    "shallow": agents[shallow],
                    "deep": agents[deep],
                    "shallow_depth": shallow,
                    "deep_depth": deep,
                    "mended": mended,
                    "spoiled": spoiled,
                    "p_value": float(binomtest(mended, mended + spoiled).pvalue) if any(changes) else 1.0,
                }
            )
    corrected = holm([step["p_value"] for step in steps])
    return [{**step, "p_holm": p_holm} for step, p_holm in zip(steps, corrected, strict=True)]
