"""Exact perft against other programs.

Any outside program can be a peer. Its command may use {fen}, {depth} and {hash} (in MB), and it must print
the count. For example:

    python -m benchmarks perft --peer 'mperft=mperft --bulk --fen {fen} --depth {depth} --hash {hash}'
"""

import os
import re
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial

import chess

from benchmarks.harness import (
    KIWIPETE,
    Line,
    MissingPeerError,
    Options,
    cpu_seconds,
    interleaved,
    peer_module,
    stockfish_perft_seconds,
)
from plylab.games.chess.fen import START_FEN
from plylab.perft.exact import exact_perft

CASES = (("start position", START_FEN, 6), ("Kiwipete", KIWIPETE, 5))
HASH_MB, HASHED_DEPTH = 256, 8


def against_stockfish(options: Options) -> Iterator[Line]:
    for case, fen, depth in CASES:
        yield _compare("Stockfish", case, fen, depth, partial(stockfish_perft_seconds, depth, fen))


def against_outside_programs(options: Options) -> Iterator[Line]:
    peers = {name: command for name, command in options.peers.items() if "{depth}" in command}
    for name, command in peers.items():
        for case, fen, depth in CASES if "{fen}" in command else CASES[:1]:
            timer = partial(_peer_seconds, command, fen, depth, 0, _nodes(fen, depth))
            yield _compare(name, case, fen, depth, timer)
        if "{hash}" in command:
            ours = exact_perft("chess", HASHED_DEPTH, hash_mb=HASH_MB)
            theirs = _peer_seconds(command, START_FEN, HASHED_DEPTH, HASH_MB, ours.nodes)
            yield Line(
                f"perft({HASHED_DEPTH}) with a {HASH_MB} MB hash, times {name}",
                theirs / ours.cpu_seconds,
                f"{ours.cpu_seconds:.1f} s against {theirs:.1f} s",
            )
    if "mperft" not in map(str.lower, peers):
        raise MissingPeerError(
            "MPerft is missing: build version 2.0 of github.com/abulmo/MPerft and pass "
            "--peer 'mperft=PATH --bulk --fen {fen} --depth {depth} --hash {hash}'"
        )


def against_chessmg(options: Options) -> Iterator[Line]:
    chessmg = peer_module("chessmg")
    for case, fen, depth in CASES:
        timer = partial(cpu_seconds, partial(chessmg.ChessPosition(fen).perft, depth))
        yield _compare("chessmg", case, fen, depth, timer)


def against_python_chess(options: Options) -> Iterator[Line]:
    """Two plies shallower, or it would take minutes."""
    for case, fen, depth in CASES:
        timer = partial(cpu_seconds, partial(_python_chess_perft, chess.Board(fen), depth - 2))
        yield _compare("python-chess", case, fen, depth, timer, their_depth=depth - 2)


def two_threads(options: Options) -> Iterator[Line]:
    if (os.cpu_count() or 1) < 2:
        raise MissingPeerError("this machine has one core")

    def wall_seconds(fen: str, depth: int, threads: int) -> float:
        started = time.perf_counter()
        exact_perft("chess", depth, position=fen, hash_mb=0, threads=threads)
        return time.perf_counter() - started

    for case, fen, depth in CASES:
        _nodes(fen, depth)  # compiles
        one, two = interleaved(*(partial(wall_seconds, fen, depth + 1, threads) for threads in (1, 2)))
        detail = f"{two:.2f} s against {one:.2f} s of wall time"
        yield Line(f"perft({depth + 1}), {case}: two threads, times one", one / two, detail)


def _compare(
    peer: str,
    case: str,
    fen: str,
    depth: int,
    their_timer: Callable[[], float],
    their_depth: int | None = None,
) -> Line:
    nodes, their_nodes = _nodes(fen, depth), _nodes(fen, their_depth or depth)
    our_seconds, their_seconds = interleaved(partial(cpu_seconds, partial(_nodes, fen, depth)), their_timer)
    ours, theirs = nodes / our_seconds / 1e6, their_nodes / their_seconds / 1e6
    detail = f"{ours:,.0f} against {theirs:.3g} million leaves a second"
    return Line(f"perft({depth}), {case}, no hash: times {peer}", ours / theirs, detail)


def _nodes(fen: str, depth: int) -> int:
    return exact_perft("chess", depth, position=fen, hash_mb=0).nodes


def _peer_seconds(command: str, fen: str, depth: int, hash_mb: int, nodes: int) -> float:
    """CPU time of an outside program, less its start-up."""
    start_up = cpu_seconds(partial(_run_peer, command, fen, 1, 0, _nodes(fen, 1)))
    return cpu_seconds(partial(_run_peer, command, fen, depth, hash_mb, nodes)) - start_up


def _run_peer(command: str, fen: str, depth: int, hash_mb: int, nodes: int) -> None:
    values = {"{fen}": fen, "{depth}": str(depth), "{hash}": str(hash_mb)}
    words = [re.sub("|".join(values), lambda found: values[found[0]], word) for word in shlex.split(command)]
    try:
        output = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout
    except OSError as error:
        raise MissingPeerError(f"cannot run {words[0]}: {error.strerror}") from None
    if str(nodes) not in re.findall(r"\d+", output.replace(",", "")):
        raise MissingPeerError(f"{shlex.join(words)} did not print the count {nodes}")


def _python_chess_perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += _python_chess_perft(board, depth - 1)
        board.pop()
    return total


BENCHMARKS = (against_stockfish, against_outside_programs, against_chessmg, against_python_chess, two_threads)
