"""Settings of the stone study."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from plylab.errors import InputError
from plylab.games.last_move import parse_play
from plylab.games.stones.spec import MAX_STONES, STONE_RULES, parse_stone_rule
from plylab.pipeline.config.fields import Count, Many
from plylab.pipeline.config.study import Job, Study

_BYTES_PER_PILE = 100  # of the Fourier transforms that a rule with many takes needs


def _parse_rule(rule: object) -> str:
    return parse_stone_rule(",".join(map(str, rule)) if isinstance(rule, list | tuple | dict) else str(rule))


def _lone_rule(rules: object) -> object:
    """`[1, 3, 4]` is one rule with three takes. Among other rules, such numbers could be one or several."""
    entries = rules.split(",") if isinstance(rules, str) else rules
    if not isinstance(entries, list):
        return rules
    takes = [str(entry).strip() for entry in entries if str(entry).strip().isdigit()]
    if takes and len(takes) == len(entries):
        return [takes]
    if len(takes) > 1:
        listed = ", ".join(takes)
        raise InputError(f"put each rule's takes in brackets of their own, as in [divisors, [{listed}]]")
    return rules


_Rule = Annotated[
    str,
    BeforeValidator(_parse_rule),
    PlainSerializer(lambda rule: rule if rule in STONE_RULES else list(map(int, rule.split(",")))),
]


class StonesStudy(Study):
    tables = ("stones", "patterns", "speed", "start_check")

    largest_pile: Annotated[Count, Field(ge=10, le=MAX_STONES)]
    rules: Annotated[Many[_Rule], BeforeValidator(_lone_rule)]
    plays: Many[Annotated[str, BeforeValidator(lambda play: parse_play(str(play)))]]
    start_checked_to: Annotated[Count, Field(ge=0, le=10**5)]
    recursion_to: Annotated[Count, Field(ge=0, le=45)]

    def jobs(self) -> Iterator[Job]:
        largest = self.largest_pile
        memory_mb = Job.memory_mb + largest * _BYTES_PER_PILE // 10**6
        for rule in self.rules if self.plays else ():
            params = {"rule": rule, "plays": list(self.plays), "largest": largest}
            yield Job("sweep", f"take {rule}", params, memory_mb=memory_mb, seconds=0.1 + largest * 3e-7)
        if self.start_checked_to:
            params = {"largest": largest, "checked_to": min(self.start_checked_to, largest)}
            yield Job("start_divisors", "divisors of the start", params, memory_mb=memory_mb)
        if self.recursion_to:
            params = {"largest": largest, "recursion_to": self.recursion_to}
            seconds = 0.1 + 2 * 7 ** (self.recursion_to / 5 - 7)
            yield Job("race", "recursion against dynamic programming", params, seconds=seconds)
