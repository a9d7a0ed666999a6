"""Published estimates of perft, and the counts that check ours. All estimates were posted on TalkChess."""

from typing import NamedTuple


class Estimate(NamedTuple):
    who: str
    value: float
    std_error: float | None = None
    cpu_seconds: float | None = None


CHESS_ESTIMATES = {
    12: Estimate("Daniel Shawul", 6.285742e16, 5.024237e12),
    13: Estimate("H.G. Muller", 1.981375e18, None, 1392.53),
    14: Estimate("Jesus Munoz", 6.188431e19, 5.191844e15, 37391.12),
    16: Estimate("Jesus Munoz", 6.507024e22, 9.432087e17, 280802.70),
}
"""Monte Carlo estimates from the start position, by depth."""

CHESS_EXTRAPOLATIONS_SOURCE = "Ajedrecista"
CHESS_EXTRAPOLATIONS = {
    13: 1.980468096e18,
    14: 6.1861e19,
    15: 2.0134e21,
    16: 6.5013e22,
    17: 2.1729e24,
    18: 7.2067e25,
    19: 2.4604e27,
    20: 8.3348e28,
}
"""From polynomials through the odd and the even branching factors."""

CHALLENGE_SOURCE = "Steven Edwards"
CHALLENGE_FEN = "rnbqkbnr/1ppppppp/p7/8/8/2NP4/PPP1PPPP/R1BQKBNR b KQkq - 0 2"
CHALLENGE_DEPTH, CHALLENGE_PERFT = 10, 165_358_518_306_919

SHAWUL_SOURCE = "Daniel Shawul, TalkChess 2011"
SHAWUL_DEPTH = 12
SHAWUL_POLICIES = ("size", "log-size", "variance")
SHAWUL_VISITS = {
    "a2a3": (2_900_494, 3_879_994, 3_132_804),
    "a2a4": (4_094_558, 4_765_965, 4_246_700),
    "b1a3": (3_344_066, 4_241_522, 3_511_126),
    "b1c3": (4_345_563, 4_920_954, 4_690_910),
    "b2b3": (3_826_832, 4_592_066, 3_974_194),
    "b2b4": (3_835_606, 4_597_661, 3_863_702),
    "c2c3": (4_376_182, 4_941_872, 4_452_273),
    "c2c4": (4_962_607, 5_265_493, 4_980_007),
    "d2d3": (7_300_463, 6_264_964, 6_307_861),
    "d2d4": (10_066_437, 7_094_123, 10_072_654),
    "e2e3": (11_397_385, 7_411_893, 11_544_057),
    "e2e4": (11_558_490, 7_448_731, 11_284_323),
    "f2f3": (2_469_571, 3_462_573, 2_297_974),
    "f2f4": (3_261_238, 4_180_870, 3_393_623),
    "g1f3": (4_301_358, 4_896_054, 4_056_080),
    "g1h3": (3_391_934, 4_283_953, 3_458_129),
    "g2g3": (3_977_618, 4_689_745, 4_020_987),
    "g2g4": (3_528_831, 4_383_619, 3_334_736),
    "h2h3": (2_886_734, 3_862_301, 3_055_114),
    "h2h4": (4_174_033, 4_815_647, 4_322_746),
}
"""The visits of each first move under `SHAWUL_POLICIES`, in 100 million walks without splitting."""
SHAWUL_SPLIT_TOTALS = {
    "uniform": 6.284993e16,
    "size": 6.258972e16,
    "log-size": 6.265103e16,
    "uct": 6.280527e16,
    "variance": 6.255290e16,
}
"""His one run of each policy with splitting."""
