"""Exact results: by the game's own solver where it has one, and else by the generic search."""

from collections.abc import Callable
from dataclasses import dataclass

from plylab.agents.search_solver import SOLVING_AGENT, SearchSolver, make_solver
from plylab.arena.unbudgeted import announce_long_search
from plylab.games.loader import load_game
from plylab.games.protocol import OUTCOME_NAMES, Game
from plylab.native.stopwatch import Stopwatch


@dataclass(frozen=True)
class Solved:
    outcome: str
    """`win`, `draw` or `loss` for the side to move."""
    best_moves: tuple[str, ...]
    """All that achieve `outcome`, or `score` where there is one. In a finished game there are none."""
    score: int | None
    """Connect Four's: 0 for a draw, and further from 0 the sooner the game is won or lost."""
    move_scores: dict[str, int]
    """Each legal move's `score`, where there is one."""
    cpu_seconds: float


def solve(
    game: str | Game,
    *,
    position: str | None = None,
    moves: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Solved:
    """Who wins a position with best play on both sides, and by which moves."""
    watch = Stopwatch()
    game = load_game(game)
    now = game.history(position, moves)[-1]
    solver = make_solver(game)
    solver.progress = progress
    if isinstance(solver, SearchSolver):
        announce_long_search(game, now, SOLVING_AGENT)
    solution = solver.solve(now)
    scores = {} if solution.score is None else solution.move_scores
    return Solved(
        outcome=OUTCOME_NAMES[solution.outcome],
        best_moves=tuple(game.move_name(now, move) for move in solution.best_moves),
        score=solution.score,
        move_scores={game.move_name(now, move): scores[move] for move in sorted(scores)},
        cpu_seconds=watch.seconds,
    )
