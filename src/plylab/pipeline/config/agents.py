"""What the studies ask of an agent: a budget that ends in reasonable time."""

from collections.abc import Mapping

from plylab.agents.registry import DICE_AGENTS, SEARCH_AGENTS
from plylab.agents.spec import parse_agent
from plylab.errors import InputError

MAX_DEPTH = 20
MAX_MINIMAX_DEPTH = 9
_DEPTHS = {"minimax": MAX_MINIMAX_DEPTH}
_MAX_SECONDS = 1
_MAX_NODES = 10**7


def affordable(agent: str, depths: Mapping[str, int] = _DEPTHS) -> str:
    """Refuse a search whose budget is missing or too large. `depths` has the limits below `MAX_DEPTH`."""
    spec = parse_agent(agent)
    deepest, budget = depths.get(spec.name, MAX_DEPTH), spec.budget
    limits = ((budget.depth, deepest), (budget.seconds, _MAX_SECONDS), (budget.nodes, _MAX_NODES))
    searches = spec.name in (*SEARCH_AGENTS, *DICE_AGENTS)
    if searches and not any(given and given <= most for given, most in limits):
        raise InputError(
            f"{agent} needs a budget of at most depth {deepest}, {_MAX_SECONDS}s or {_MAX_NODES}n"
        )
    return agent
