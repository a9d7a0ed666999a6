"""Which agent a person gets to play against."""

from math import comb

from plylab.games.chomp.game import Chomp
from plylab.games.coins.game import Coins
from plylab.games.impartial import MAX_MISERE_COINS
from plylab.games.protocol import Game, fits_compiled_code
from plylab.games.stones.game import Stones
from plylab.games.tictactoe import TicTacToe

_QUICK_CHOMP_POSITIONS = 10**10  # 18x18, a few seconds


def computer_player(game: Game) -> str:
    """The default opponent and the source of hints: perfect play where that is quick, and else a search."""
    if isinstance(game, Chomp):
        _, rows, columns = game.start
        exact = comb(rows + columns, rows) <= _QUICK_CHOMP_POSITIONS or not fits_compiled_code(game)
    elif isinstance(game, Coins):
        exact = not game.start.misere or game.start.size <= MAX_MISERE_COINS
    else:
        exact = isinstance(game, Stones | TicTacToe)
    return "perfect" if exact else "engine:1s"
