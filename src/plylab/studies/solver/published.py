"""Published results of Connect Four with perfect play. They check results, and never stand in."""

WINNERS_SOURCE = "John Tromp"
LENGTHS_SOURCE = "Christophe Steininger"

PERFECT_PLAY = {
    "4x4": ("draw", 16),
    "4x5": ("draw", 20),
    "4x6": ("draw", 24),
    "4x7": ("draw", 28),
    "4x8": ("draw", 32),
    "4x9": ("draw", 36),
    "4x10": ("draw", 40),
    "4x11": ("draw", 44),
    "5x4": ("draw", 20),
    "5x5": ("draw", 25),
    "5x6": ("draw", 30),
    "5x7": ("draw", 35),
    "5x8": ("draw", 40),
    "5x9": ("draw", 45),
    "6x4": ("loss", 24),
    "6x5": ("draw", 30),
    "6x6": ("loss", 36),
    "6x7": ("win", 41),
    "7x4": ("draw", 28),
    "7x5": ("draw", 35),
    "7x6": ("win", 41),
    "8x4": ("loss", 32),
    "8x5": ("win", 39),
    "9x4": ("loss", 36),
    "9x5": ("win", 41),
    "10x4": ("loss", 40),
    "11x4": ("loss", 44),
}
"""By columns x rows: the outcome for the first player, and the number of discs played."""
