"""What several studies do to make and pool the rows of their tables."""

from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING

from plylab.agents.spec import parse_agent
from plylab.pipeline.results import Row

if TYPE_CHECKING:  # many jobs play no match
    from plylab.arena.match import MatchResult


def is_timed(*agents: str) -> bool:
    """For the column `timed`: whether a clock limits any of these agents, so that a rerun may differ."""
    return any(parse_agent(agent).budget.seconds for agent in agents)


def match_row(match: "MatchResult") -> Row:
    figures = ("distinct_games", "wins", "draws", "losses", "elo", "elo_low", "elo_high", "p_value")
    names = {"first": match.first, "second": match.second, "games": len(match.games)}
    return names | {name: getattr(match, name) for name in figures}


def grouped(rows: Iterable[Row], *columns: str) -> list[list[Row]]:
    """The rows that agree in these columns, in the order in which each group first appears."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault(itemgetter(*columns)(row), []).append(row)
    return list(groups.values())
