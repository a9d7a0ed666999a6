"""Reads `NAME:BUDGET[,option=value...]`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from plylab.errors import InputError, choose
from plylab.limits import check_range, parse_within
from plylab.text import parse_count, parse_switch, split_spec

SEARCH_AGENTS = ("minimax", "alphabeta", "table", "deepening", "ordered", "pvs", "mtdf", "engine")
DICE_AGENTS = ("expectimax", "star1", "star2")
ENGINE_SWITCHES = ("killers", "history", "extensions", "null_move", "reductions", "futility")
# Loaded by name, so that an edit to one of them reruns only the jobs that load it.
AGENT_CLASSES = {
    "dice": "plylab.search.chance.ChanceSearcher",
    "perfect": "plylab.agents.perfect.PerfectAgent",
    "human": "plylab.agents.human.HumanAgent",
    "uci": "plylab.agents.uci.UciAgent",
    "file": "plylab.agents.user_file.UserAgent",
}
MAX_DEPTH = 1000
MAX_SECONDS = 86_400
MAX_NODES = 10**15
MAX_HASH_MB = 65_536


@dataclass(frozen=True)
class Budget:
    """What one search may spend. It stops at the first limit reached; with none it searches to the end."""

    depth: int | None = None
    seconds: float | None = None
    nodes: int | None = None


@dataclass(frozen=True)
class AgentSpec:
    text: str
    """The agent as tables and messages show it."""
    name: str
    """A built-in agent, or the path of a user's Python file."""
    budget: Budget = Budget()
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_file(self) -> bool:
        return self.name.lower().endswith(".py")

    def heuristic(self, names: Sequence[str]) -> int:
        """The index among a game's heuristics that `eval=` selects."""
        return names.index(choose("evaluation", self.options.get("eval", names[0]), names))


def parse_budget(text: str) -> Budget:
    written = text.strip().lower()
    if not written:
        return Budget()
    if time := re.fullmatch(r"(\d+\.?\d*|\.\d+) *(ms|s)", written):
        seconds = float(time[1]) / (1000 if time[2] == "ms" else 1)
        if not 0 < seconds <= MAX_SECONDS:
            raise InputError(f"a time budget must be above 0 and at most {MAX_SECONDS}s, not {text}")
        return Budget(seconds=seconds)
    try:
        count = parse_count(written.removesuffix("n"))
    except InputError:
        raise InputError(f"{text!r} is not a depth (4), a time (20ms, 2s) or nodes (50000n)") from None
    if written.endswith("n"):
        return Budget(nodes=check_range("a node budget", count, 1, MAX_NODES))
    return Budget(depth=check_range("a depth", count, 1, MAX_DEPTH))


def _parse_chance(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
        raise InputError(f"{text!r} is not a chance from 0 to 1")
    return float(text)


_Parsers = dict[str, Callable[[str], Any]]
_SEARCH_OPTIONS: _Parsers = {
    "eval": str.lower,
    "ignore": _parse_chance,
    "hash": lambda text: parse_within("hash, in MB,", text, 0, MAX_HASH_MB),
    "quiescence": parse_switch,
}
_OPTIONS: dict[str, _Parsers] = {
    **dict.fromkeys(SEARCH_AGENTS, _SEARCH_OPTIONS),
    "engine": _SEARCH_OPTIONS | dict.fromkeys(ENGINE_SWITCHES, parse_switch),
    **{name: {option: _SEARCH_OPTIONS[option] for option in ("eval", "hash")} for name in DICE_AGENTS},
    "perfect": {"ignore": _parse_chance},
    "random": {},
    "human": {},
    "uci": {"cmd": str, "elo": parse_count},
}
_WITHOUT_BUDGET = ("perfect", "random", "human")


def parse_agent(text: str) -> AgentSpec:
    name, budget, written = split_spec(text)
    if name.lower().endswith(".py"):
        return AgentSpec(text.strip(), name, parse_budget(budget), written)
    name = choose("agent", name, _OPTIONS)
    if budget and name in _WITHOUT_BUDGET:
        raise InputError(f"{name} takes no budget")
    parsers = _OPTIONS[name]
    options = {}
    for key, value in written.items():
        option = choose(f"option of {name}", key.replace("-", "_"), parsers)
        options[option] = parsers[option](value)
    head = f"{name}:{budget.lower().replace(' ', '')}" if budget else name
    settings = [f"{key}={value if key == 'cmd' else value.lower()}" for key, value in written.items()]
    return AgentSpec(",".join([head, *settings]), name, parse_budget(budget), options)
