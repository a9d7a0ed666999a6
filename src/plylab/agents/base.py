"""What a player must be able to do, and how one is made from its written name."""

import random
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Protocol

from plylab.agents.spec import AGENT_CLASSES, DICE_AGENTS, SEARCH_AGENTS, AgentSpec, parse_agent
from plylab.errors import InputError
from plylab.games.chess import is_chess
from plylab.games.protocol import Game
from plylab.search.result import SearchResult


class Agent(Protocol):
    def new_game(self) -> None:
        """Forget earlier games, so that no game depends on which were played before it."""

    def choose(self, history: Sequence[Any], seed: int) -> SearchResult:
        """A legal move in `history[-1]`, where the game is not over. `seed` settles every random choice."""

    def close(self) -> None:
        """Release what the agent holds, such as an outside program."""


def make_agent(game: Game, spec: str | AgentSpec) -> Agent:
    """Make the agent that `spec` names, or refuse it if it does not suit the game."""
    spec = parse_agent(spec) if isinstance(spec, str) else spec
    check_suits(game, spec)
    if spec.is_file:
        return _load("file")(game, spec)
    if spec.name == "random":
        return _RandomAgent(game)
    if spec.name not in SEARCH_AGENTS + DICE_AGENTS:
        return _load(spec.name)(game, spec)
    if game.has_dice:
        return _SearchingAgent(_load("dice")(game, spec))
    from plylab.search.searcher import Searcher

    return _SearchingAgent(Searcher(game, spec))


def check_suits(game: Game, spec: AgentSpec) -> None:
    if game.has_dice and spec.name in {*SEARCH_AGENTS, "perfect"} - {"engine"}:
        suitable = ", ".join((*DICE_AGENTS, "engine"))
        raise InputError(f"{spec.name} cannot play {game.name}, which has dice. Try one of: {suitable}")
    if not game.has_dice and spec.name in DICE_AGENTS:
        raise InputError(f"{spec.name} is for games with dice, and {game.name} has none. Try alphabeta")
    if spec.name == "uci" and not is_chess(game.name):
        raise InputError(f"a uci engine plays chess, not {game.name}")


def _load(kind: str) -> Any:
    module, _, name = AGENT_CLASSES[kind].rpartition(".")
    return getattr(import_module(module), name)


class _SearchingAgent:
    def __init__(self, searcher: Any) -> None:
        self._searcher = searcher

    def new_game(self) -> None:
        self._searcher.clear()

    def choose(self, history: Sequence[Any], seed: int) -> SearchResult:
        return self._searcher.search(history, seed)

    def close(self) -> None:
        pass


class _RandomAgent:
    def __init__(self, game: Game) -> None:
        self._game = game

    def new_game(self) -> None:
        pass

    def choose(self, history: Sequence[Any], seed: int) -> SearchResult:
        return SearchResult(random.Random(seed).choice(self._game.legal_moves(history[-1])))

    def close(self) -> None:
        pass
