"""The Connect Four solver against BitBully, on Pascal Pons' sets or on generated positions like them.

One thread each and no book. Our table has 64 MB and BitBully's 96. Both are cleared before a set, off the
clock, and kept within it. Both are called from Python, once a position.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from benchmarks.harness import Line, Options, cpu_seconds, interleaved, peer_module, reference_data
from plylab.games.connect4.board import Board
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.knowledge import win_score
from plylab.games.connect4.positions import quiet_line
from plylab.games.connect4.solver import ConnectFourSolver
from plylab.interop.pons import parse_line
from plylab.interop.suite import read_lines

GAME = ConnectFour()


class PositionSet(NamedTuple):
    name: str
    count: int
    discs: range
    plies_left: range
    """With perfect play."""
    rounds: int


SETS = (
    PositionSet("L2_R1", 1000, range(15, 29), range(3, 14), rounds=5),
    PositionSet("L2_R2", 1000, range(15, 29), range(14, 28), rounds=1),
    PositionSet("L1_R1", 1000, range(6, 15), range(3, 14), rounds=3),
    PositionSet("L1_R2", 50, range(6, 15), range(14, 28), rounds=1),
)


def against_bitbully(_options: Options) -> Iterator[Line]:
    for kind in SETS:
        yield _compare(kind)


def empty_board(options: Options) -> Iterator[Line]:
    if options.long:
        solver = ConnectFourSolver(GAME)
        seconds = cpu_seconds(lambda: solver.score(GAME.start))
        yield Line("Connect Four, the empty 7x6 board: CPU seconds", seconds, f"{solver.nodes:,} nodes")


def _compare(kind: PositionSet) -> Line:
    bitbully = peer_module("bitbully")
    ours, theirs = ConnectFourSolver(GAME), bitbully.BitBully(opening_book=None)
    name, lines = _positions(kind)
    our_boards = [GAME.parse(line) for line in lines]
    their_boards = [bitbully.Board([int(digit) - 1 for digit in line]) for line in lines]
    answers = set()

    def timer(clear, score, boards):
        clear()
        return cpu_seconds(lambda: answers.add(tuple(map(score, boards))))

    our_seconds, their_seconds = interleaved(
        lambda: timer(ours.clear, ours.score, our_boards),
        lambda: timer(theirs.reset_transposition_table, theirs.null_window, their_boards),
        rounds=kind.rounds,
    )
    if len(answers) > 1:
        raise AssertionError(f"the solvers disagree on {name}")
    our_ms, their_ms = (1000 * seconds / len(lines) for seconds in (our_seconds, their_seconds))
    return Line(
        f"Connect Four solver / BitBully null_window, {name}",
        their_ms / our_ms,
        f"{our_ms:.3g} ms against {their_ms:.3g} ms a position, {len(lines):,} positions",
    )


def _positions(kind: PositionSet) -> tuple[str, list[str]]:
    folder = reference_data()
    if folder and (file := folder / "connect4" / f"Test_{kind.name}").is_file():
        return kind.name, [parse_line(GAME, line.text).moves for line in read_lines(file)[: kind.count]]
    solver, draws, lines = ConnectFourSolver(GAME), Random(kind.name), []
    while len(lines) < kind.count:
        moves, board = quiet_line(GAME, draws.choice(kind.discs), draws)
        too_soon = _ends_within(solver, board, kind.plies_left[0] - 1)
        if not too_soon and _ends_within(solver, board, kind.plies_left[-1]):
            lines.append("".join(GAME.move_name(board, move) for move in moves))
    return f"generated like {kind.name}", lines


def _ends_within(solver: ConnectFourSolver, board: Board, plies: int) -> bool:
    win = win_score(board, plies - 1 + plies % 2)  # the mover plays the odd plies
    loss = -win_score(board, plies - plies % 2)
    return solver.score(board, win - 1, win) == win or solver.score(board, loss, loss + 1) == loss


BENCHMARKS = (against_bitbully, empty_board)
