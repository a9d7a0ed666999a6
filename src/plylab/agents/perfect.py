"""The agent that plays by an exact solver."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from plylab.agents.spec import AgentSpec
from plylab.arena.solving import make_solver
from plylab.games.protocol import WIN, Game, Move
from plylab.games.solution import Solution
from plylab.native.stopwatch import Stopwatch
from plylab.search.result import SearchResult

_MOVES_REMEMBERED = 10**6  # the games of a match pass through the same positions again and again


class PerfectAgent:
    """Plays a best move among those that it does not overlook. Its value is the score or the outcome."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        self._game = game
        self._ignore = spec.options.get("ignore", 0.0)
        self._solver = make_solver(game)
        self._solve = lru_cache(_MOVES_REMEMBERED // game.max_moves)(self._solver.solve)

    def new_game(self) -> None:
        """What is known stays true, and changes no move."""

    def check(self, position: Any) -> None:
        """Refuse now a position that `choose` would find too large."""
        if hasattr(self._solver, "check"):
            self._solver.check(position)

    def choose(self, history: Sequence[Any], seed: int) -> SearchResult:
        position, watch = history[-1], Stopwatch()
        nodes_before = getattr(self._solver, "nodes", 0)
        if hasattr(self._solver, "best_move") and not self._ignore:
            move, value = self._solver.best_move(position, seed), self._solver.score(position)
            distance = self._solver.mate_in(position, value)
        else:
            solution = self._solve(position)
            move = self._pick(position, solution, random.Random(seed))
            value = solution.outcome if solution.score is None else solution.score
            distance = solution.mate_in
        nodes = getattr(self._solver, "nodes", 0) - nodes_before
        return SearchResult(move, value=value, mate_in=distance, nodes=nodes, cpu_seconds=watch.seconds)

    def close(self) -> None:
        pass

    def _pick(self, position: Any, solution: Solution, chance: random.Random) -> Move:
        legal = self._game.legal_moves(position)
        chance.shuffle(legal)
        seen = [move for move in legal if chance.random() >= self._ignore] or legal[:1]
        if solution.move_scores:
            return max(seen, key=solution.move_scores.__getitem__)
        winning = set(solution.best_moves if solution.outcome == WIN else ())
        if found := [move for move in seen if move in winning]:
            return found[0]
        # All of them lose, but the opponent may yet go wrong if the game goes on.
        going_on = (move for move in seen if self._game.legal_moves(self._game.play(position, move)))
        return next(going_on, seen[0])
