"""Dots and Boxes: draw a line between two dots. Whoever closes a box scores it and moves again.

    plylab solve examples/dots_and_boxes.py:2x2
    plylab match examples/dots_and_boxes.py:3x3 alphabeta:4 random

Dot 5 * row + column has two bits of a word: bit 2 * dot for the line to its right, and the next for the line
below it. A move is such a bit's number.
"""

from typing import NamedTuple

from plylab import DRAW, LOSS, WIN, Game, InputError, popcount, position

MAX_SIDE = 4
ROW = MAX_SIDE + 1
LINE_BITS = 2 * ROW * ROW
ACROSS = sum(1 << line for line in range(0, LINE_BITS, 2))


def boxes(drawn):
    """How many are closed: those with a top, a left, a right and a bottom line."""
    return popcount(ACROSS & drawn & drawn >> 1 & drawn >> 3 & drawn >> 2 * ROW)


@position
class Sheet(NamedTuple):
    drawn: int
    free: int
    lead: int  # the boxes of the player to move, less the other's
    turn: int

    def moves(self, out):
        count, left = 0, self.free
        while left:
            out[count] = popcount((left & -left) - 1)
            count += 1
            left &= left - 1
        return count

    def boxes_closed(self, move):
        return boxes(self.drawn | 1 << move) - boxes(self.drawn)

    def moves_again(self, move):
        """Without this, every search would take the next position to be the opponent's."""
        return self.boxes_closed(move) > 0

    def play(self, move):
        drawn, free = self.drawn | 1 << move, self.free ^ 1 << move
        if self.moves_again(move):
            return Sheet(drawn, free, self.lead + self.boxes_closed(move), self.turn)
        return Sheet(drawn, free, -self.lead, 1 - self.turn)

    def outcome(self):
        return WIN if self.lead > 0 else LOSS if self.lead < 0 else DRAW

    def key(self):
        return self.lead << LINE_BITS | self.drawn

    def evaluate(self, heuristic):
        return self.lead


class DotsAndBoxes(Game):
    player_names = ("A", "B")

    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns
        across = [2 * (ROW * row + column) for row in range(rows + 1) for column in range(columns)]
        down = [2 * (ROW * row + column) + 1 for row in range(rows) for column in range(columns + 1)]
        self.start = Sheet(0, sum(1 << line for line in across + down), 0, 0)
        self.max_moves = self.max_plies = len(across + down)

    @classmethod
    def from_spec(cls, argument, options):
        sides = (argument or "2x2").lower().split("x")
        if options or len(sides) != 2 or not set(sides) <= set(map(str, range(1, MAX_SIDE + 1))):
            raise InputError(
                f"dots and boxes takes only its boxes, ROWSxCOLUMNS, up to {MAX_SIDE}x{MAX_SIDE}"
            )
        return cls(*map(int, sides))

    def side_to_move(self, position):
        return position.turn

    def move_name(self, position, move):
        """The two dots, as in a1b1. The top left dot is a1."""
        dots = move // 2, move // 2 + (ROW if move % 2 else 1)
        return "".join(f"{'abcde'[dot % ROW]}{dot // ROW + 1}" for dot in dots)

    def render(self, position):
        lines = ["  " + "   ".join("abcde"[: self.columns + 1])]
        for row in range(self.rows + 1):
            dots = [position.drawn >> 2 * (ROW * row + column) for column in range(self.columns + 1)]
            lines.append(f"{row + 1} " + "".join("+---" if dot & 1 else "+   " for dot in dots))
            lines.append("  " + "".join("|   " if dot & 2 else "    " for dot in dots))
        lines[-1] = f"{self.player_names[position.turn]}'s lead: {position.lead:+}"
        return "\n".join(line.rstrip() for line in lines)
