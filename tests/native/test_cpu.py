import os
import subprocess
import sys

import pytest

from plylab.native.cpu import extract_bits, is_fast_at_pext


@pytest.mark.parametrize(
    ("processor", "features", "fast"),
    [
        ("haswell", "+avx2,+bmi,+bmi2", True),
        ("znver3", "+bmi2,+sha", True),
        ("znver2", "+bmi2,+sha", False),
        ("ivybridge", "+avx,-bmi2", False),
        ("apple-m1", "+neon", False),
        ("generic", "", False),
    ],
)
def test_pext_is_chosen_only_where_it_is_fast(processor, features, fast):
    assert is_fast_at_pext(processor, features) == fast


def test_extract_bits_packs_the_masked_bits():
    assert extract_bits(0b1011_0010, 0b1110_0110) == 0b10101
    assert extract_bits(-1, -(2**63) | 1) == 0b11


def test_the_portable_path_counts_and_evaluates_right():
    script = """
from plylab.native.cpu import HAS_FAST_PEXT
from plylab.perft.exact import exact_perft
kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
print(HAS_FAST_PEXT, exact_perft("chess", 5, position=kiwipete).nodes)

from plylab.games.chess.game import Chess
from plylab.native.jit import kernel
board = Chess().parse(kiwipete)
print(kernel(lambda position: position.evaluate(0))(board) == board.evaluate(0))
"""
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["False", "193690690", "True"], done.stderr
