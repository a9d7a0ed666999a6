"""Where to bite on every Chomp board, and how a player fares who overlooks moves."""

from collections.abc import Iterable
from operator import itemgetter

from plylab.agents.base import make_agent
from plylab.agents.perfect import PerfectAgent
from plylab.agents.search_solver import SearchSolver
from plylab.agents.spec import parse_agent
from plylab.arena.loop import play_out
from plylab.games.chomp.game import Chomp
from plylab.games.chomp.openings import openings
from plylab.games.protocol import WIN
from plylab.pipeline.results import Measurement, Row, Tables
from plylab.seeds import derive_seed
from plylab.studies.rows import grouped

_OPPONENTS = ("perfect", "random")


def sieve(rows: int, columns: int) -> Measurement:
    found = openings(rows, columns)
    table = [
        _board(board.rows, board.columns, board.winning_moves)
        | {"positions": board.positions, "p_positions": board.p_positions}
        for board in found
    ]
    return Measurement({"chomp": table})


def search(rows: int, columns: int) -> Measurement:
    """The same answers from the generic search, which knows nothing of the sieve."""
    table = []
    for height in range(1, rows + 1):
        for width in range(height, columns + 1):
            game = Chomp(height, width)
            solution = SearchSolver(game).solve(game.start)
            winning = solution.best_moves if solution.outcome == WIN else ()
            table.append(_board(height, width, [divmod(move, width) for move in sorted(winning)]))
    return Measurement({"search": table})


def weakened(rows: int, columns: int, ignore: float, games: int, seed: int) -> Measurement:
    """The weakened player moves first, and so starts every game with a win in hand."""
    game = Chomp(rows, columns)
    player = PerfectAgent(game, parse_agent(f"perfect,ignore={ignore:.12f}"))
    setting: Row = {"rows": rows, "columns": columns, "ignore": ignore}
    table: list[Row] = []
    for opponent in _OPPONENTS:
        agents, wins = (player, make_agent(game, opponent)), 0
        for number in range(games):
            *_, last = play_out(game, agents, [game.start], derive_seed(seed, ignore, opponent, number))
            wins += last.player == 1  # the opponent ate the poison
        table.append(setting | {"opponent": opponent, "games": games, "wins": wins})
    return Measurement({"weakened": table})


def summarize(tables: Tables) -> Tables:
    """One row a board. Sieves of unlike heights rank positions differently, so they check each other."""
    boards = grouped(sorted(tables["chomp"], key=itemgetter("rows", "columns")), "rows", "columns")
    merged = [
        rows[0] | {"sieves": len(rows), "sieves_agree": all(row == rows[0] for row in rows)}
        for rows in boards
    ]
    return {"chomp": merged}


def warm() -> None:
    sieve(2, 2)
    search(2, 2)


def _board(rows: int, columns: int, winning_moves: Iterable[tuple[int, int]]) -> Row:
    moves = [f"{row} {column}" for row, column in winning_moves]
    return {
        "rows": rows,
        "columns": columns,
        "first_player_wins": bool(moves),
        "winning_move_count": len(moves),
        "winning_moves": ", ".join(moves),
    }
