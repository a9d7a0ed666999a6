"""The Grundy values of Kayles, a row with takes up to 2. They check results, and never stand in."""

KAYLES_SOURCE = "OEIS A002186; Guy and Smith, 1956"
_DOZENS = "012314321426 412714321467 412854721867 412314721827 412814721427 412814721867 412814721827"
KAYLES_VALUES = tuple(map(int, _DOZENS.replace(" ", "")))
KAYLES_PERIOD, KAYLES_PERIOD_START = 12, 71
