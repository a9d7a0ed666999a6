"""An agent's search: checks the limits, deepens within the budget, and reports."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from plylab.agents.spec import DICE_AGENTS, MAX_DEPTH, SEARCH_AGENTS, AgentSpec, Budget
from plylab.errors import InputError, choose
from plylab.games.protocol import Game
from plylab.native.clock import THREAD_CPU_CLOCK, WALL_CLOCK
from plylab.search.deepening import deepen
from plylab.search.limits import MAX_NODES_TO_END, BrokenOffError, allow_only, set_limits
from plylab.search.result import SearchResult
from plylab.search.root import Pass, Root
from plylab.search.state import COUNTERS
from plylab.search.to_the_end import TooLargeError, needs_more_than
from plylab.search.values import mate_in

_NO_BUDGET = Budget()


class Searcher:
    """Searches one game's positions for one agent. Its table lasts from move to move, until `clear`."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        choose("searching agent", spec.name, SEARCH_AGENTS)
        if game.has_dice:
            suitable = ", ".join(DICE_AGENTS)
            raise InputError(f"{spec.name} cannot search {game.name}, which has dice. Try one of: {suitable}")
        game.check_compilable()
        self.game, self.spec = game, spec
        self._root = Root(game, spec)
        self._fields = self._root.fields
        self._deepest = int(self._fields["last_ply"])
        self._check_depth(spec.budget.depth or 1)
        self._compiled = False

    def search(
        self,
        history: Sequence[Any],
        seed: int = 0,
        *,
        budget: Budget | None = None,
        on_iteration: Callable[[SearchResult], object] | None = None,
        wall_clock: bool = False,
    ) -> SearchResult:
        """Choose a move in the last position of `history`. The seed breaks ties.

        `budget` replaces the agent's own; with no limit at all the search runs to the end of the game.
        Time is this thread's CPU time unless `wall_clock` is set. `on_iteration` hears of each depth done.
        """
        root, budget = self._root, budget or self.spec.budget
        depths, to_the_end = self._depths(budget), budget == _NO_BUDGET
        if not self._compiled:
            if to_the_end and self._is_hopeless(history[-1]):
                raise self._too_large(f"it would need far more than the limit of {MAX_NODES_TO_END:,} nodes")
            root.compile()
            self._compiled = True
        started = time.thread_time()
        set_limits(self._fields, budget, WALL_CLOCK if wall_clock else THREAD_CPU_CLOCK)
        if to_the_end:
            allow_only(self._fields, MAX_NODES_TO_END)
        promises_minimax = budget.depth is not None and not root.techniques.selective
        self._fields["deeper_entries"] = root.techniques.hints and not promises_minimax
        root.move_to(history, seed)

        depth, found = 0, None
        try:
            for depth, found in deepen(root, depths):
                if on_iteration:
                    on_iteration(self._result(depth, found, started))
        except BrokenOffError:
            if to_the_end and not found and not self._fields["stop_requested"]:
                raise self._too_large(f"it needs more than {MAX_NODES_TO_END:,} nodes") from None
        finally:
            self.resume()
        return self._result(depth, found or root.last_resort(), started)

    def clear(self) -> None:
        """Forget earlier searches, as between games. It takes no time, whatever the table's size."""
        self._root.clear()

    def stop(self) -> None:
        """From another thread, end the running search. If none is running, the next one ends at once."""
        self._fields["stop_requested"] = True

    def resume(self) -> None:
        """Withdraw a `stop` that may have come after its search had ended."""
        self._fields["stop_requested"] = False

    def _depths(self, budget: Budget) -> range:
        """The depths to search in turn. A budget that can run out needs the shallow ones to fall back on."""
        longest = max(1, self.game.max_plies)
        if budget == _NO_BUDGET:
            if longest > self._deepest:
                raise self._too_large(f"it may last {longest:,} plies, and the limit is {self._deepest:,}")
            return range(longest, longest + 1)
        last = min(budget.depth or min(MAX_DEPTH, self._deepest), longest)
        self._check_depth(last)
        can_run_out = budget.seconds is not None or budget.nodes is not None
        return range(1 if can_run_out or self._root.techniques.best_first else last, last + 1)

    def _check_depth(self, depth: int) -> None:
        if min(depth, max(1, self.game.max_plies)) > self._deepest:
            raise InputError(
                f"with up to {self.game.max_moves:,} moves in a position, {self.game.name} can be searched "
                f"at most {max(0, self._deepest):,} plies deep"
            )

    def _is_hopeless(self, position: Any) -> bool:
        techniques = self._root.techniques
        if techniques.selective or self._fields["ignore"]:
            return False  # moves left out can shrink a tree by any factor: then only trying tells
        pruning, table = techniques.pruning, techniques.table
        return needs_more_than(MAX_NODES_TO_END, self.game, position, pruning=pruning, table=table)

    def _too_large(self, reason: str) -> TooLargeError:
        name = self.spec.name
        return TooLargeError(
            f"{name} cannot search {self.game.name} to the end: {reason}. Give a budget, as in {name}:4 or "
            f"{name}:1s, or use the agent `perfect` if the game has an exact solver."
        )

    def _result(self, depth: int, found: Pass, started: float) -> SearchResult:
        return SearchResult(
            move=found.variation[0],
            value=found.value,
            mate_in=mate_in(found.value),
            depth=depth,
            principal_variation=tuple(found.variation),
            cpu_seconds=time.thread_time() - started,
            **{name: int(self._fields[name]) for name in COUNTERS},
        )
