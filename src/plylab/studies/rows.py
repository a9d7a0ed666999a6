"""What several studies do to make and pool the rows of their tables."""

from collections.abc import Iterable
from operator import itemgetter

from plylab.agents.spec import parse_agent
from plylab.pipeline.results import Row


def is_timed(*agents: str) -> bool:
    """For the column `timed`: whether a clock limits any of these agents, so that a rerun may differ."""
    return any(parse_agent(agent).budget.seconds for agent in agents)


def grouped(rows: Iterable[Row], *columns: str) -> list[list[Row]]:
    """The rows that agree in these columns, in the order in which each group first appears."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault(itemgetter(*columns)(row), []).append(row)
    return list(groups.values())
