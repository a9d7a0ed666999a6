"""Counts nodes, and breaks a search off when its budget is spent, on `stop`, or on Ctrl-C."""

from plylab.agents.spec import Budget
from plylab.native.clock import nanoseconds
from plylab.native.jit import inline, kernel
from plylab.native.signals import run_signal_handlers
from plylab.search.state import COUNTERS, Fields, State

MAX_NODES_TO_END = 200_000_000
"""What a search with no budget may visit before it gives up."""
_UNLIMITED = 2**62
_FIRST_POLL = 64
_POLL_NANOSECONDS = 100_000
_SIGNAL_NANOSECONDS = 50_000_000


class BrokenOffError(Exception):
    """Unwinds the whole search, so that no half-finished value is ever stored or played."""


def set_limits(fields: Fields, budget: Budget, clock: int) -> None:
    """Zero the counters and start the clock."""
    now = nanoseconds(clock)
    for name in COUNTERS:
        fields[name] = 0
    fields["max_nodes"] = max_nodes = _UNLIMITED if budget.nodes is None else max(1, budget.nodes)
    fields["next_poll"] = fields["poll_interval"] = min(_FIRST_POLL, max_nodes)
    fields["clock"], fields["polled_at"], fields["signals_due"] = clock, now, now + _SIGNAL_NANOSECONDS
    fields["deadline"] = _UNLIMITED if budget.seconds is None else now + round(budget.seconds * 1e9)


def allow_only(fields: Fields, nodes: int) -> None:
    """Break off after that many more nodes, if the budget does not run out first."""
    fields["max_nodes"] = min(fields["max_nodes"], fields["nodes"] + nodes)
    fields["next_poll"] = min(fields["next_poll"], fields["max_nodes"])


@inline
def visit(state: State, ply: int) -> None:
    if state.nodes >= state.next_poll:
        _poll(state)
    state.nodes += 1
    state.reach = max(state.reach, ply)
    state.variation_ends[ply] = ply


@inline
def count_move(state: State, searched_before: int) -> None:
    state.expanded += searched_before == 0
    state.moves_searched += 1


@kernel
def _poll(state: State) -> None:
    now = nanoseconds(state.clock)
    if state.nodes >= state.max_nodes or now >= state.deadline or state.stop_requested:
        raise BrokenOffError
    if now >= state.signals_due:
        state.signals_due = now + _SIGNAL_NANOSECONDS
        run_signal_handlers()
    # A node takes from nanoseconds to milliseconds, depending on the game, so the interval adapts.
    on_time = state.poll_interval * _POLL_NANOSECONDS // max(1, now - state.polled_at)
    state.poll_interval = max(1, min(on_time, 2 * state.poll_interval))
    state.polled_at = now
    state.next_poll = min(state.nodes + state.poll_interval, state.max_nodes)
