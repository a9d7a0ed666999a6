"""Known values of backgammon positions."""

from fractions import Fraction

BEAR_OFF_SOURCE = "exact fractions, which agree with GNU Backgammon's bear-off database to 1e-4"
BEAR_OFFS = {
    "6 v 1": Fraction(3, 4),
    "2,5 v 1": Fraction(19, 36),
    "6,6 v 6,6": Fraction(410592493, 544195584),
    "4,5,6 v 4,5,6": Fraction(41570430673, 58773123072),
}
"""The chance that the player about to roll wins."""
