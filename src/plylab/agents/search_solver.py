"""Solves a game that has no solver of its own, by the generic search."""

from collections.abc import Iterator

from plylab.agents.searcher import MAX_NODES_TO_END, Searcher, TooLargeError, mate_in
from plylab.agents.spec import parse_agent
from plylab.errors import InputError
from plylab.games.hooks import moves_again
from plylab.games.protocol import LOSS, WIN, Game, Move, P
from plylab.games.solution import Solution, Solver
from plylab.search.score import final_value, moved_away
from plylab.search.solve import SOLVE
from plylab.search.state import MAX_PLIES

SOLVING_AGENT = parse_agent("table,hash=64")


class SearchSolver(Solver[P]):
    """Scores each move by a search to the end of the game."""

    def __init__(self, game: Game[P]) -> None:
        self._game = game
        self._searcher = Searcher(game, SOLVING_AGENT, SOLVE)
        self._nodes = 0

    @property
    def nodes(self) -> int:
        return self._nodes

    def solve(self, position: P) -> Solution:
        if (outcome := self._game.result([position])) is not None:
            return Solution(outcome, ())
        scores = self._scores(position)
        outcomes = {move: max(LOSS, min(score, WIN)) for move, score in scores.items()}
        best = max(outcomes.values())
        best_moves = tuple(move for move in scores if outcomes[move] == best)
        distance = mate_in(
            self._game, position, moved_away(max(scores.values()), 1), self._best_line(position)
        )
        return Solution(best, best_moves, move_scores=scores, mate_in=distance)

    def _scores(self, position: P) -> dict[Move, int]:
        return {
            move: (1 if moves_again(position, move) else -1) * self._value(self._game.play(position, move))
            for move in self._game.legal_moves(position)
        }

    def _best_line(self, position: P) -> Iterator[Move]:
        while scores := self._scores(position):
            yield (move := max(scores, key=scores.__getitem__))
            position = self._game.play(position, move)

    def _value(self, position: P) -> int:
        if (outcome := self._game.result([position])) is not None:
            return final_value(outcome, 0)
        try:
            found = self._searcher.search([position])
        except TooLargeError:  # its advice, to use the perfect agent, would lead back here
            raise InputError(
                f"{self._game.name} is too large to solve: it has no solver of its own, and a search to the "
                f"end is limited in depth and to {MAX_NODES_TO_END:,} nodes. Use an agent such as engine:1s"
            ) from None
        self._nodes += found.nodes
        return int(found.value)


def make_solver(game: Game[P]) -> Solver[P]:
    """A subclass may change the rules, so it does not inherit a solver."""
    if "exact_solver" in vars(type(game)) and (solver := game.exact_solver()):
        return solver
    if game.has_dice:
        raise InputError(f"{game.name} has dice, so no outcome is certain. Use an agent such as star2:2")
    if game.max_plies >= MAX_PLIES:
        raise InputError(
            f"{game.name} cannot be solved: it may last {game.max_plies:,} plies, and a search to the end is "
            f"limited to {MAX_PLIES - 1:,}. Use an agent such as engine:1s, which finds short forced wins"
        )
    return SearchSolver(game)
