"""Breaks a search off when its budget is spent, on `stop`, or on Ctrl-C."""

from plylab.native.clock import nanoseconds
from plylab.native.jit import inline, kernel
from plylab.native.pointers import break_off
from plylab.native.signals import run_signal_handlers
from plylab.search.state import State

UNLIMITED = 2**61
_FIRST_POLL = 64
_POLL_NANOSECONDS = 100_000
_SIGNAL_NANOSECONDS = 50_000_000


class TooManyMovesError(Exception):
    """A position has more moves than its game's `max_moves`."""


class TooManyPliesError(Exception):
    """A game goes on past its `max_plies`."""


@kernel
def start_search(state: State, seed: int, nodes: int, clock: int, duration: int) -> None:
    """Zero the counters, and allow that many nodes and nanoseconds."""
    now = nanoseconds(clock)
    state.seed, state.age = seed, state.age + 1
    state.nodes = state.evaluations = state.expanded = state.moves_searched = state.table_hits = 0
    state.max_nodes = nodes
    state.next_poll = state.poll_interval = min(_FIRST_POLL, nodes)
    state.clock, state.polled_at, state.deadline = clock, now, now + duration
    state.signals_due = now + _SIGNAL_NANOSECONDS


@inline
def allow_only(state: State, nodes: int) -> None:
    """Break off after that many more nodes, if the budget does not run out first."""
    state.max_nodes = min(state.max_nodes, state.nodes + nodes)
    state.next_poll = min(state.next_poll, state.max_nodes)


@kernel
def poll(state: State) -> None:
    """Breaking off unwinds the whole search, so that no half-finished value is ever stored or played."""
    now = nanoseconds(state.clock)
    if state.nodes >= state.max_nodes or now >= state.deadline or state.stop_requested:
        break_off()
    if now >= state.signals_due:
        state.signals_due = now + _SIGNAL_NANOSECONDS
        run_signal_handlers()
    # A node takes from nanoseconds to milliseconds, depending on the game, so the interval adapts.
    on_time = state.poll_interval * _POLL_NANOSECONDS // max(1, now - state.polled_at)
    state.poll_interval = max(1, min(on_time, 2 * state.poll_interval))
    state.polled_at = now
    state.next_poll = min(state.nodes + state.poll_interval, state.max_nodes)
