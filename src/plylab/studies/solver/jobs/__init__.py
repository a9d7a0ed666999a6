"""Who wins each Connect Four board, and how well agents' moves stand up to perfect play."""

from plylab.agents.base import make_agent
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.solver import Solver
from plylab.studies.solver.jobs.boards import solve_board
from plylab.studies.solver.jobs.grading import grade_agent, solve_positions
from plylab.studies.solver.jobs.summary import summarize

__all__ = ["grade_agent", "solve_board", "solve_positions", "summarize", "warm"]


def warm() -> None:
    standard = ConnectFour()
    for game in (standard, ConnectFour(5, 4)):
        Solver(game).score(game.parse("121212"))
    make_agent(standard, "ordered:2").choose([standard.start], 0)
