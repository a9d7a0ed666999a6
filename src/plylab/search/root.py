"""Where Python hands over to compiled code: one call of `alphabeta` on the position to move in."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from plylab.agents.spec import AgentSpec
from plylab.errors import InputError
from plylab.games.hooks import reversible_plies
from plylab.games.protocol import Game
from plylab.native.bits import word
from plylab.native.jit import specialised
from plylab.native.stopwatch import compiling
from plylab.search.alphabeta import alphabeta
from plylab.search.leaves import note_key
from plylab.search.state import HORIZON, MAX_PAST, NO_MOVE, SWITCHES, new_state
from plylab.search.table import new_table
from plylab.search.techniques import Techniques, techniques_of
from plylab.search.variation import complete_variation

DEFAULT_HASH_MB = 32
_MEGABYTE = 2**20
_HASH_MB_PER_SECOND = 256


class Pass(NamedTuple):
    """What one search from the root found."""

    value: int
    variation: list[int]
    """Empty if no move reached alpha."""
    reach: int
    """The deepest ply that the value depends on, or `HORIZON` if it rests on a guess."""


class Root:
    """Owns the memory that the kernels work in."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        self.techniques = techniques = techniques_of(spec, game)
        self.alphabeta: Callable[..., int] = alphabeta
        self._state, self.fields = new_state(game.max_moves)
        self.fields["heuristic"] = spec.heuristic(game.heuristics)
        self.fields["ignore"] = spec.options.get("ignore", 0.0)
        self.switch_on(techniques)
        self._table = new_table(_table_bytes(spec) * techniques.table)
        self._hits_cut_variations = techniques.table and not techniques.selective
        self._position = game.start
        self.clear()

    @compiling()
    def compile(self) -> None:
        """Compile or load the kernels now, before any clock starts."""
        self.fields["moves"][0] = self.fields["ranks"][0] = 0  # the first touch of a page is slow, too
        self.alphabeta = specialised(self.alphabeta, self._state, self._table, self._position, 0, 0, 0, 0)
        if self._hits_cut_variations:
            complete_variation(self._state, self._table, self._position, 0)
        if hasattr(self._position, "reversible_plies"):
            note_key(self._state, self._position, 0)

    def clear(self) -> None:
        self.fields["oldest_age"] = self.fields["age"] + 1
        if self.techniques.history:
            self.fields["history_scores"] = self.fields["reply_scores"] = 0

    def switch_on(self, techniques: Techniques) -> None:
        switches = asdict(techniques) | {"selective": techniques.selective}
        for name in SWITCHES:
            self.fields[name] = switches[name]

    def move_to(self, history: Sequence[Any], seed: int) -> None:
        """Get ready to search the last of these positions."""
        fields = self.fields
        if fields["ignore"]:
            self.clear()  # what one search overlooked must not bind the next
        self._position = history[-1]
        fields["seed"] = word(seed)
        fields["age"] += 1
        fields["known_past"] = known_past = min(reversible_plies(history[-1]), len(history) - 1, MAX_PAST)
        for back in range(1, known_past + 1):
            note_key(self._state, history[-1 - back], -back)
        if self.techniques.hints:
            fields["history_scores"] >>= 1  # what the last move taught still half holds
            fields["killer_moves"][0] = NO_MOVE

    def search(self, depth: int, alpha: int, beta: int) -> Pass:
        fields = self.fields
        fields["reach"] = 0
        value = self.alphabeta(self._state, self._table, self._position, depth, 0, alpha, beta)
        if not fields["moves_searched"]:
            raise InputError("the game is over: there is no move to search")
        return Pass(int(value), self._variation() if value > alpha else [], int(fields["reach"]))

    def with_whole_variation(self, found: Pass, depth: int) -> Pass:
        if not self._hits_cut_variations or len(found.variation) >= depth:
            return found
        self.fields["variations"][0, : len(found.variation)] = found.variation
        self.fields["variation_ends"][0] = len(found.variation)
        complete_variation(self._state, self._table, self._position, depth)
        return found._replace(variation=self._variation())

    def last_resort(self) -> Pass:
        """With not even one depth finished: the best move so far, or else the one being tried."""
        return Pass(0, self._variation()[:1] or [int(self.fields["path"][0])], HORIZON)

    def _variation(self) -> list[int]:
        return self.fields["variations"][0, : self.fields["variation_ends"][0]].tolist()


def _table_bytes(spec: AgentSpec) -> int:
    """A short search cannot fill a large table, and would miss the processor's cache on every probe."""
    useful = _HASH_MB_PER_SECOND * spec.budget.seconds if spec.budget.seconds else DEFAULT_HASH_MB
    return round(spec.options.get("hash", min(useful, DEFAULT_HASH_MB)) * _MEGABYTE)
