"""Running totals of a match: what the agents scored, and what their searches cost."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from plylab.arena.records import GameRecord
from plylab.search.result import SearchResult


@dataclass(frozen=True)
class AgentCosts:
    """Means over the moves that an agent chose itself."""

    name: str
    moves: int
    branching_factor: float
    """Moves considered per position in which any was."""
    evaluations_per_move: float
    nodes_per_move: float
    ms_per_move: float
    depth: float
    """Of the deepest completed search, in plies."""


@dataclass
class Effort:
    moves: int = 0
    nodes: int = 0
    evaluations: int = 0
    expanded: int = 0
    moves_searched: int = 0
    depths: int = 0
    nanoseconds: int = 0

    def add(self, search: SearchResult) -> None:
        self.moves += 1
        self.nodes += search.nodes
        self.evaluations += search.evaluations
        self.expanded += search.expanded
        self.moves_searched += search.moves_searched
        self.depths += search.depth
        self.nanoseconds += round(1e9 * search.cpu_seconds)

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def costs(self, name: str) -> AgentCosts:
        moves = max(1, self.moves)
        return AgentCosts(
            name=name,
            moves=self.moves,
            branching_factor=self.moves_searched / max(1, self.expanded),
            evaluations_per_move=self.evaluations / moves,
            nodes_per_move=self.nodes / moves,
            ms_per_move=self.nanoseconds / 1e6 / moves,
            depth=self.depths / moves,
        )


class Tally:
    """The games of a match, in order. Games 0 and 1 are a pair, then 2 and 3, and so on."""

    def __init__(self) -> None:
        self.records: list[GameRecord] = []
        self.results: list[int] = []
        """`WIN`, `DRAW` or `LOSS` for the match's first agent."""
        self.pairs = [0] * 5
        """Pairs in which that agent scored 0, 1/2, 1, 3/2 and 2 points."""
        self.repeats = 0
        """How many of the latest pairs running were repeats of earlier ones."""
        self._distinct_pairs: set[Hashable] = set()

    def add(self, record: GameRecord, result: int) -> None:
        self.records.append(record)
        self.results.append(result)
        if len(self.records) % 2 == 0:
            self.pairs[sum(self.results[-2:]) + 2] += 1
            pair = tuple(map(_course, self.records[-2:]))
            self.repeats = self.repeats + 1 if pair in self._distinct_pairs else 0
            self._distinct_pairs.add(pair)

    def distinct_games(self) -> int:
        return len(set(map(_course, self.records)))

    def evidence(self) -> list[float]:
        """`pairs`, as far as they are worth believing.

        A pair that repeats another move for move is no new evidence, so the counts are scaled down to the
        number of distinct pairs. An odd last game is half a pair.
        """
        counts = [float(count) for count in self.pairs]
        if len(self.results) % 2:
            counts[2 * self.results[-1] + 2] += 0.5
        share = len(self._distinct_pairs) / sum(self.pairs) if any(self.pairs) else 1
        return [count * share for count in counts]


def tallies_of(records: Iterable[GameRecord], first: str | None = None) -> dict[tuple[str, str], Tally]:
    """Saved games as matches between two different agents, `first` on the left if it is one of them."""
    tallies: dict[tuple[str, str], Tally] = {}
    for record in records:
        names = (record.first, record.second)
        turned = record.second == first or names[::-1] in tallies
        if record.first != record.second:
            tally = tallies.setdefault(names[::-1] if turned else names, Tally())
            tally.add(record, -record.result if turned else record.result)
    return tallies


def _course(record: GameRecord) -> Hashable:
    return record.position, record.moves, record.dice
