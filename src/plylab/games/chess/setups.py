"""Between a FEN's `Setup`, as White sees it, and a `Board`, as the mover does."""

from plylab.games.chess.attacks import Square
from plylab.games.chess.board import Board
from plylab.games.chess.fen import FILES, Setup
from plylab.games.chess.legality import en_passant_chance
from plylab.games.chess.moves import NO_PIECE, PIECE_LETTERS
from plylab.native.bits import bit, highest_index, word

_LAYERS = ("PNBRQK", "pnbrqk", "Pp", "Nn", "BbQq", "RrQq", "Kk")  # the pieces in each of the first fields
_A5 = 32


def square_name(board: Board, square: Square) -> str:
    """The usual name of one of the mover's squares."""
    rank = 8 - square // 8 if board.black_to_move() else square // 8 + 1
    return f"{FILES[square % 8]}{rank}"


def board_of(setup: Setup) -> Board:
    layers = [[at for at, cell in enumerate(setup.cells) if cell in letters] for letters in _LAYERS]
    bitboards = (word(sum(1 << at for at in squares)) for squares in (*layers, setup.castling_rooks))
    board = Board._make((*bitboards, 0, 0, 2 * (setup.move_number - 1)))
    if setup.black_to_move:
        board = board.pass_turn()
    victim = 0 if setup.en_passant == "-" else bit(_A5 + FILES.index(setup.en_passant[0]))
    return board._replace(en_passant=en_passant_chance(board, victim), halfmove_clock=setup.halfmove_clock)


def setup_of(board: Board) -> Setup:
    """The en passant square is given only if the capture is legal."""
    seen = board.pass_turn() if board.black_to_move() else board
    letters = ("." if piece == NO_PIECE else PIECE_LETTERS[piece] for piece in map(seen.piece_at, range(64)))
    return Setup(
        "".join(letter.upper() if seen.mine & bit(at) else letter for at, letter in enumerate(letters)),
        bool(board.black_to_move()),
        frozenset(at for at in range(64) if seen.castling >> at & 1),
        square_name(board, highest_index(board.en_passant)) if board.en_passant else "-",
        board.halfmove_clock,
        board.move_number(),
    )
