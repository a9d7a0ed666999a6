"""Everything a search reads and writes, bar the table, in one record that compiled code takes by address."""

from typing import Any, TypeAlias

import numpy as np

from plylab.native.jit import inline

State: TypeAlias = Any
"""An `np.record` of type `STATE`."""
Fields: TypeAlias = Any
"""An `np.void` of type `STATE`. Python reads `fields["nodes"]` ten times faster than `state.nodes`."""

MAX_PLIES = 4096
MAX_PENDING_MOVES = 2**21
"""Room for the move lists of all the positions between the root and a leaf."""
MAX_PAST = 256
"""How far back a repetition is noticed."""
MAX_VARIATION = 64
HISTORY_SLOTS = 1024
NO_MOVE = -(2**63)
HORIZON = 2 * MAX_PLIES
"""What `reach` holds once a value rests on a guess."""

COUNTERS = ("nodes", "evaluations", "expanded", "moves_searched", "table_hits")
SWITCHES = (
    "pruning",
    "table",
    "best_first",
    "sorting",
    "scouting",
    "quiescence",
    "hints",
    "killers",
    "history",
    "extensions",
    "null_move",
    "reductions",
    "futility",
    "selective",
)
_NUMBERS = (
    "heuristic",
    "deeper_entries",  # whether the table may answer from a deeper search than was asked for
    "seed",
    "max_moves",
    "last_ply",  # the deepest ply that the buffers have room for
    "reach",  # the deepest ply that the value of the current node depends on, or HORIZON
    "age",  # counts searches
    "oldest_age",  # table entries from before this search count as empty
    "max_nodes",
    "clock",
    "deadline",
    "stop_requested",
    "next_poll",
    "poll_interval",
    "polled_at",
    "signals_due",
)
STATE = np.dtype(
    [
        *((name, np.bool_) for name in SWITCHES),
        *((name, np.int64) for name in (*COUNTERS, *_NUMBERS)),
        ("ignore", np.float64),
        ("known_past", np.int64),  # how many positions before the root `keys` holds
        ("keys", np.int64, MAX_PAST + MAX_PLIES),  # of the game so far, with the root's at MAX_PAST
        ("path", np.int64, MAX_PLIES),  # the move being searched at each ply; NO_MOVE for a pass
        ("killer_moves", np.int64, (MAX_PLIES, 2)),
        ("history_scores", np.int32, (2, HISTORY_SLOTS)),
        ("reply_scores", np.int16, (HISTORY_SLOTS, HISTORY_SLOTS)),  # history, by the move before
        ("standings", np.int64, MAX_PLIES),  # the evaluation at each ply of the path
        ("overlooked", np.int64, MAX_PLIES),  # how far that is above the game's rough value
        ("variation_ends", np.int64, MAX_PLIES),
        ("variations", np.int64, (MAX_VARIATION, MAX_VARIATION)),
        ("moves", np.int64, MAX_PENDING_MOVES),
        ("ranks", np.int64, MAX_PENDING_MOVES),  # one for each move; the highest is tried first
    ],
    align=True,
)


def new_state(max_moves: int) -> tuple[State, Fields]:
    """The record for kernels, and a view of the same bytes for Python."""
    memory = np.zeros(1, STATE)
    memory["max_moves"] = max_moves
    memory["last_ply"] = min(MAX_PLIES, MAX_PENDING_MOVES // max(1, max_moves)) - 1
    return memory.view((np.record, STATE))[0], memory[0]


@inline
def row(state: State, ply: int) -> slice:
    """The part of `state.moves` and `state.ranks` that belongs to the position at this ply."""
    return slice(ply * state.max_moves, MAX_PENDING_MOVES)
