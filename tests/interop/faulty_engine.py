"""A perft engine on python-chess with one planted fault.

`faulty_engine.py FAULT` speaks UCI. `faulty_engine.py FAULT script DEPTH FEN [MOVES]` follows perftree.
"""

import os
import signal
import sys
import time

import chess

FAULT = sys.argv[1]


def moves(board):
    legal = list(board.legal_moves)
    if FAULT == "no-en-passant":
        return [move for move in legal if not board.is_en_passant(move)]
    if FAULT == "pinned-en-passant":
        return legal + [move for move in board.generate_pseudo_legal_ep() if move not in legal]
    if FAULT == "queens-only":
        return [move for move in legal if move.promotion in (None, chess.QUEEN)]
    if FAULT == "castles-twice":
        return legal + [move for move in legal if board.is_castling(move)]
    if FAULT == "timid-castling" and board.is_attacked_by(chess.BLACK, chess.B1):
        return [move for move in legal if move.uci() != "e1c1"]
    if FAULT == "castles-through-check" and not board.is_check():
        empty = chess.Board(board.fen())
        for square in chess.SquareSet(board.occupied_co[not board.turn] & ~chess.BB_BACKRANKS):
            empty.remove_piece_at(square)
        return legal + [move for move in empty.generate_castling_moves() if move not in legal]
    if FAULT == "black-cannot-take-and-promote" and board.turn == chess.BLACK:
        return [move for move in legal if not (move.promotion and board.is_capture(move))]
    if FAULT == "pinned-pieces-freeze":
        return [move for move in legal if not board.is_pinned(board.turn, move.from_square)]
    if FAULT == "en-passant-never-ends-a-check" and board.is_check():
        return [move for move in legal if not board.is_en_passant(move)]
    return legal


def after(board, move):
    child = board.copy(stack=False)
    child.push(move)
    if FAULT == "forgets-en-passant":
        child.ep_square = None
    return child


def perft(board, depth):
    if depth <= 1:
        return len(moves(board)) if depth else 1
    return sum(perft(after(board, move), depth - 1) for move in moves(board))


def divide(fen, path, depth):
    board = chess.Board(fen)
    for name in path:
        board = after(board, chess.Move.from_uci(name))
    if depth > 1 and FAULT == "dies":
        sys.exit("assertion failed: king missing")
    if depth > 1 and FAULT == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if depth > 1 and FAULT == "hangs":
        time.sleep(60)
    counts = [(move.uci(), perft(after(board, move), depth - 1)) for move in moves(board)]
    if FAULT == "bad-hash" and depth == 2 and not path:
        counts[0] = counts[0][0], counts[0][1] + 1
    if FAULT == "lists-rejected":
        counts += [(move.uci(), 0) for move in board.pseudo_legal_moves if not board.is_legal(move)]
    return counts, sum(count for _, count in counts) + (FAULT == "bad-total")


def run_script(depth, fen, path=""):
    counts, total = divide(fen, path.split(), int(depth))
    print(*(f"{move} {count}" for move, count in counts), "", total, sep="\n")


def run_uci():
    for line in sys.stdin:
        if line.startswith("uci\n"):
            if FAULT == "sloppy":
                print("option name Hash type spin default 0 min 1 max 64")
                print("option name UCI_Elo type spin default 1500 min 1000 max 2000")
            print("id name faulty\nuciok")
        elif line.startswith("isready"):
            print("readyok")
        elif line.startswith("position"):
            setup = line.replace("startpos", f"fen {chess.STARTING_FEN}").removeprefix("position fen")
            fen, _, path = setup.partition("moves")
        elif line.startswith("go") and FAULT == "illegal-move":
            print("bestmove e2e5")
        elif line.startswith("go") and FAULT.startswith("says "):
            print(FAULT.removeprefix("says "))
        elif line.startswith("go") and FAULT == "sloppy":
            print("thinking...\ninfo depth x\ninfo score cp 7 pv e2e4 e2e4\nbestmove e2e4 ponder a1a1")
        elif line.startswith("go"):
            counts, total = divide(fen.strip(), path.split(), int(line.split()[-1]))
            print(*(f"{move}: {count}" for move, count in counts), f"\nNodes searched: {total}\n", sep="\n")
        elif line.startswith("quit"):
            return
        sys.stdout.flush()


if __name__ == "__main__":
    run_script(*sys.argv[3:]) if sys.argv[2:] else run_uci()
