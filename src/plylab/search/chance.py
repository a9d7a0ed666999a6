"""The search of an agent in a game with dice: checks the limits, deepens within the budget, and reports."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from plylab.agents.spec import DICE_AGENTS, AgentSpec, Budget
from plylab.errors import InputError, choose
from plylab.games.dice import DiceGame
from plylab.games.protocol import LOSS, WIN, Game
from plylab.memory import require_memory
from plylab.native.bits import word
from plylab.native.clock import THREAD_CPU_CLOCK
from plylab.native.stopwatch import compiling
from plylab.search.chance_table import ENTRY
from plylab.search.limits import MAX_NODES_TO_END, BrokenOffError, allow_only, set_limits
from plylab.search.result import SearchResult
from plylab.search.star import ALL_MOVES, NOTE, Memory, best_value
from plylab.search.state import COUNTERS, HORIZON, NO_MOVE, new_state

DEFAULT_HASH_MB = 8


class ChanceSearcher:
    """`expectimax`, `star1` or `star2`. With dice, `engine` is `star2`."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        choose("agent for dice", spec.name, (*DICE_AGENTS, "engine"))
        if not isinstance(game, DiceGame):
            raise InputError(f"{spec.name} is for games with dice, and {game.name} is not a DiceGame")
        if unsuitable := sorted(set(spec.options) - {"eval", "hash"}):
            raise InputError(f"with dice, {spec.name} has no option {unsuitable[0]}: it takes eval and hash")
        game.check_compilable()
        self.game, self.spec = game, spec
        self._state, self._fields = new_state(game.max_moves)
        self._fields["heuristic"] = spec.heuristic(game.heuristics)
        self._fields["pruning"] = spec.name != "expectimax"
        self._fields["sorting"] = spec.name in ("star2", "engine")
        self._depths = self._plan_depths()
        entries = spec.options.get("hash", DEFAULT_HASH_MB) * 2**20 // ENTRY.itemsize
        require_memory(entries * ENTRY.itemsize, "a hash table of this size")
        self._fields["table"] = entries > 0
        notes = np.zeros((self._depths.stop, game.max_rolls), NOTE)
        self._memory = Memory(notes, np.zeros(max(1, entries), ENTRY))
        self._compiled = False

    def search(self, history: Sequence[Any], seed: int = 0) -> SearchResult:
        """Search the last position. The value is the mover's winning chance, a draw counting half.

        Before the roll there is a value but no move: `move` is `NO_MOVE` and the variation is empty.
        """
        root = history[-1]
        if not self._compiled:
            with compiling(), suppress(BrokenOffError):
                self._best_value(root, 1)  # no node is allowed yet: this only compiles, off the clock
            self._compiled = True
        started = time.thread_time()
        set_limits(self._fields, self.spec.budget, THREAD_CPU_CLOCK)
        if to_the_end := self.spec.budget == Budget():
            allow_only(self._fields, MAX_NODES_TO_END)
        self._fields["seed"] = word(seed)
        self._fields["age"] += 1
        self._memory.notes["favourite"] = NO_MOVE
        rolls = self.game.rolls(root)
        found = None
        with suppress(BrokenOffError):
            for depth in self._depths:
                found = self._search_to(root, rolls, depth)
                if self._fields["reach"] < HORIZON:  # every line has ended, so the value is exact
                    break
        if found is None and to_the_end:
            raise InputError(
                f"{self.spec.name} cannot search {self.game.name} to the end: it needs more than "
                f"{MAX_NODES_TO_END:,} nodes. Give a budget, as in {self.spec.name}:2 or {self.spec.name}:1s"
            )
        if found is None:  # not even one depth finished: the best move so far, and no opinion
            found = SearchResult(NO_MOVE if rolls else int(self._fields["variations"][0, 0]), 0.5)
        return replace(
            found,
            principal_variation=() if rolls else (found.move,),
            cpu_seconds=time.thread_time() - started,
            **{name: int(self._fields[name]) for name in COUNTERS},
        )

    def clear(self) -> None:
        """No search leaves anything for the next, so there is nothing to forget."""

    def _plan_depths(self) -> range:
        """The depths to search in turn. A budget that can run out needs the shallow ones to fall back on."""
        budget, name = self.spec.budget, self.spec.name
        deepest, longest = int(self._fields["last_ply"]) - 1, max(1, self.game.max_plies)
        can_run_out = budget.seconds is not None or budget.nodes is not None
        depth = min(budget.depth or (max(1, deepest) if can_run_out else longest), longest)
        if depth > deepest:
            raise InputError(
                f"{self.game.name} can be searched at most {max(0, deepest):,} moves deep: "
                f"give {name} a budget within that, as in {name}:2 or {name}:1s"
            )
        return range(1 if can_run_out else depth, depth + 1)

    def _search_to(self, root: Any, rolls: list[tuple[Any, float]], depth: int) -> SearchResult:
        fields = self._fields
        fields["reach"] = 0
        value = sum(chance * self._best_value(rolled, depth) for rolled, chance in rolls or [(root, 1.0)])
        if not rolls and not fields["moves_searched"]:
            raise InputError("the game is over: there is no move to search")
        move = NO_MOVE if rolls else int(fields["variations"][0, 0])
        winning_chance = min(1.0, max(0.0, (value - LOSS) / (WIN - LOSS)))
        return SearchResult(move, winning_chance, depth=min(depth, int(fields["reach"])))

    def _best_value(self, position: Any, depth: int) -> float:
        window = float(LOSS), float(WIN)
        return best_value(self._state, self._memory, position, depth, 0, *window, ALL_MOVES, 0)
