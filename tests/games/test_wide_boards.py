"""A user's game on all 64 bits of a word, with the public helpers and without a key of its own."""

import pytest

from plylab import InputError, best_move, check_game, exact_perft, load_game

# Each side has a king that leaves a trail, and whoever cannot step onto a fresh square loses.
TRAILS = """\
from typing import NamedTuple
from plylab import LOSS, Game, lowest_index, position, shift_left, shift_right, without_lowest, word

NOT_A, NOT_H = word(0xFEFEFEFEFEFEFEFE), word(0x7F7F7F7F7F7F7F7F)

@position
class Board(NamedTuple):
    mine: int
    theirs: int
    used: int

    def moves(self, out):
        row = self.mine | shift_left(self.mine, 1) & NOT_A | shift_right(self.mine, 1) & NOT_H
        count, left = 0, (row | shift_left(row, 8) | shift_right(row, 8)) & ~self.used
        while left:
            out[count] = lowest_index(left)
            count, left = count + 1, without_lowest(left)
        return count

    def play(self, move):
        return Board(self.theirs, shift_left(1, move), self.used | shift_left(1, move))

    def outcome(self):
        return LOSS

    def evaluate(self, heuristic):
        return 0
    # KEY

class Trails(Game):
    start = Board(word(1 << 63), 1, word(1 << 63 | 1))
    max_moves, max_plies = 8, 62
"""
KEY = """
    def key(self):
        from_fields = hash_words((self.mine, self.theirs, self.used))
        return shift_right(from_fields, {lost_bits})
"""


def trails(folder, old="", new=""):
    (folder / "trails.py").write_text(
        TRAILS.replace("Game, lowest", "Game, hash_words, lowest").replace(old, new)
    )
    return folder / "trails.py"


def king_walks(square, used, steps):
    near = {(square[0] + down, square[1] + right) for down in (-1, 0, 1) for right in (-1, 0, 1)}
    fresh = [to for to in near - used if min(to) >= 0]
    return sum(king_walks(to, used | {to}, steps - 1) for to in fresh) if steps else 1


def test_the_top_bit_and_the_default_key_need_no_tricks(tmp_path):
    game = load_game(trails(tmp_path))
    assert check_game(game).compiled
    assert exact_perft(game, 6).nodes == king_walks((0, 0), {(0, 0)}, 3) ** 2  # too few steps to meet
    assert best_move(game, "table:5").value == 0


def test_a_mask_without_word_is_told_of_it(tmp_path):
    with pytest.raises(InputError, match=r"plylab\.word"):
        load_game(trails(tmp_path, "word(1 << 63), 1,", "1 << 63, 1,"))
    with pytest.raises(InputError, match=r"plylab\.word"):
        load_game(trails(tmp_path, "self.used | shift", "self.used & 2**64 - 1 | shift"))


def test_a_key_that_seldom_collides_is_found_out(tmp_path):
    """Of some 250,000 different positions, about 30 pairs share a key of 30 bits."""
    game = load_game(trails(tmp_path, "    # KEY", KEY.format(lost_bits=34)))
    with pytest.raises(InputError, match=r"key\(\) gives the key of .* which plays differently"):
        check_game(game)


def test_a_sound_key_passes(tmp_path):
    assert check_game(trails(tmp_path, "    # KEY", KEY.format(lost_bits=0))).compiled
