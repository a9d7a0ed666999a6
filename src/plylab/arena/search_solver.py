"""Solves a game that has no solver of its own, by the generic search."""

from typing import Any

from plylab.agents.spec import parse_agent
from plylab.errors import InputError
from plylab.games.protocol import DRAW, LOSS, WIN, Game
from plylab.games.solution import Solution, Solver
from plylab.search.limits import MAX_NODES_TO_END
from plylab.search.searcher import Searcher
from plylab.search.to_the_end import TooLargeError
from plylab.search.values import final_value, mate_in, moved_away

SOLVING_AGENT = parse_agent("table,hash=64")


class SearchSolver(Solver):
    """Scores each move by a search to the end of the game."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._searcher = Searcher(game, SOLVING_AGENT)

    def solve(self, position: Any) -> Solution:
        if (outcome := self._game.result([position])) is not None:
            return Solution(outcome, ())
        legal = self._game.legal_moves(position)
        scores = {move: -self._value([position, self._game.play(position, move)]) for move in legal}
        outcomes = {move: max(LOSS, min(score, WIN)) for move, score in scores.items()}
        best = max(outcomes.values())
        best_moves = tuple(move for move in legal if outcomes[move] == best)
        distance = mate_in(moved_away(max(scores.values()), 1))
        return Solution(best, best_moves, move_scores=scores, mate_in=distance)

    def _value(self, history: list[Any]) -> int:
        if (outcome := self._game.result(history)) is not None:
            return final_value(outcome, 0)
        try:
            result = self._searcher.search(history)
        except TooLargeError:  # its advice, to use the perfect agent, would lead back here
            raise InputError(
                f"{self._game.name} is too large to solve: it has no solver of its own, and a search to the "
                f"end is limited in depth and to {MAX_NODES_TO_END:,} nodes. Use an agent such as engine:1s"
            ) from None
        return DRAW if result.mate_in is None else int(result.value)
