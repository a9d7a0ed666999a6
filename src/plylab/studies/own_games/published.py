"""The well-known counts of tic-tac-toe. Rotations and reflections count as different."""

SOURCE = "the standard counts"
COUNTS: dict[object, object] = {
    "positions": 5478,
    "games": 255_168,
    "x_wins": 131_184,
    "o_wins": 77_904,
    "draws": 46_080,
}
