"""The agent that plays by an exact solver."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache

from plylab.agents.base import Agent
from plylab.agents.search_solver import make_solver
from plylab.agents.spec import AgentSpec
from plylab.games.protocol import WIN, Game, Move, Position
from plylab.games.solution import Solution
from plylab.native.stopwatch import Stopwatch
from plylab.search.result import SearchResult

_MOVES_REMEMBERED = 10**6  # the games of a match pass through the same positions again and again


class PerfectAgent(Agent):
    """Plays a best move among those that it does not ignore. Its value is the score or the outcome."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        self._game = game
        self._ignore = spec.options.get("ignore", 0.0)
        self._solver = make_solver(game)
        self._solve: Callable[..., Solution] = lru_cache(_MOVES_REMEMBERED // game.max_moves)(
            self._solver.solve
        )

    def check(self, position: Position) -> None:
        """Refuse now a position that `choose` would find too large."""
        self._solver.check(position)

    def choose(self, history: Sequence[Position], seed: int) -> SearchResult:
        position, watch, nodes_before = history[-1], Stopwatch(), self._solver.nodes
        if not self._ignore and (solution := self._solver.solve_for_one_move(position, seed)):
            move = solution.best_moves[0]
        else:
            solution = self._solve(position)
            move = self._pick(position, solution, random.Random(seed))
        value = solution.outcome if solution.score is None else solution.score
        nodes = self._solver.nodes - nodes_before
        return SearchResult(
            move, value=value, mate_in=solution.mate_in, nodes=nodes, cpu_seconds=watch.seconds
        )

    def _pick(self, position: Position, solution: Solution, chance: random.Random) -> Move:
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
