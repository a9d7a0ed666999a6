"""Published counts of move sequences and of distinct positions. They check results, and never stand in."""

CHESS_PERFT_SOURCE = "OEIS A048987"
CHESS_PERFT = {
    0: 1,
    1: 20,
    2: 400,
    3: 8_902,
    4: 197_281,
    5: 4_865_609,
    6: 119_060_324,
    7: 3_195_901_860,
    8: 84_998_978_956,
    9: 2_439_530_234_167,
    10: 69_352_859_712_417,
    11: 2_097_651_003_696_806,
    12: 62_854_969_236_701_747,
    13: 1_981_066_775_000_396_239,
    14: 61_885_021_521_585_529_237,
    15: 2_015_099_950_053_364_471_960,
}
"""From the start position, by depth. Depth 14 is Peter Osterlund's, and 15 is Ankan Banerjee's."""

CHESS_DIVIDE_12_SOURCE = "Steven Edwards; The Grand Chess Tree"
CHESS_DIVIDE_12 = {
    "a2a3": 1_825_396_176_881_632,
    "a2a4": 2_572_564_331_526_038,
    "b1a3": 2_101_612_201_748_156,
    "b1c3": 2_731_501_636_365_779,
    "b2b3": 2_407_514_849_528_875,
    "b2b4": 2_412_357_918_298_534,
    "c2c3": 2_751_675_948_507_059,
    "c2c4": 3_119_892_147_087_203,
    "d2d3": 4_588_998_634_450_632,
    "d2d4": 6_326_899_070_222_383,
    "e2e3": 7_160_631_171_539_800,
    "e2e4": 7_263_638_936_690_183,
    "f2f3": 1_552_858_858_446_419,
    "f2f4": 2_050_768_802_609_121,
    "g1f3": 2_704_348_041_301_604,
    "g1h3": 2_133_059_306_892_947,
    "g2g3": 2_498_600_008_341_437,
    "g2g4": 2_217_762_743_088_597,
    "h2h3": 1_814_268_178_532_771,
    "h2h4": 2_620_620_274_642_577,
}
"""perft(12) by first move."""

CHESS_POSITIONS_SOURCE = "OEIS A083276 (Francois Labelle)"
CHESS_POSITIONS = {
    0: 1,
    1: 20,
    2: 400,
    3: 5_362,
    4: 72_078,
    5: 822_518,
    6: 9_417_681,
    7: 96_400_068,
    8: 988_187_354,
}
"""Distinct positions by ply. An en passant square counts only if the capture is legal."""

CONNECT4_PERFT_SOURCE = "reference counts, confirmed to depth 11 by a second program"
CONNECT4_PERFT = {
    0: 1,
    1: 7,
    2: 49,
    3: 343,
    4: 2_401,
    5: 16_807,
    6: 117_649,
    7: 823_536,
    8: 5_673_234,
    9: 39_394_572,
    10: 268_031_646,
    11: 1_844_590_828,
    12: 12_418_296_244,
    13: 84_496_181_330,
}
"""From the empty standard board, by depth."""

CONNECT4_POSITIONS_SOURCE = "OEIS A212693 (John Tromp; Edelkamp and Kissmann)"
CONNECT4_POSITIONS = {
    0: 1,
    1: 7,
    2: 49,
    3: 238,
    4: 1_120,
    5: 4_263,
    6: 16_422,
    7: 54_859,
    8: 184_275,
    9: 558_186,
    10: 1_662_623,
    11: 4_568_683,
    12: 12_236_101,
    13: 30_929_111,
    14: 75_437_595,
    15: 176_541_259,
    16: 394_591_391,
}
"""Distinct positions by ply, on the standard board."""
