"""`best`: an exact frontier, a pilot that learns where the tree is large, then guided walks in batches."""

from collections.abc import Callable
from typing import NamedTuple

from plylab.games.hooks import simd_method_names
from plylab.native.stopwatch import Stopwatch
from plylab.perft.counter import Counter
from plylab.perft.estimation.batches import play_batches, replicates_for
from plylab.perft.estimation.guide import ScalarWalker, Walker
from plylab.perft.estimation.pilot import train
from plylab.perft.estimation.result import Tally, exact_tally
from plylab.perft.estimation.simd_walks import SimdWalker
from plylab.perft.estimation.spec import MIN_WALKS, MIN_WALKS_A_MOVE
from plylab.perft.estimation.strata import Strata, grow_strata
from plylab.perft.estimation.task import Task, pace
from plylab.perft.estimation.walks import walk_from_each
from plylab.perft.rows import as_rows, children_of

_PROBE_WALKS = 2000
_PROBE_SHARE = 0.05
_PILOT_SHARE = 0.08


class _WalkerCosts(NamedTuple):
    """The cheaper a walker's walks, the less other work one of them is worth."""

    walker: Callable[[Task, int, int], Walker]
    slower_than_plain: float
    frontier_share: float
    """The positions that may be generated for the frontier, for each walk of the budget."""
    counts_per_ply: int
    """The exact count handles about this many positions in the time that a walk takes for one ply."""
    max_pilot_walks: int


_SCALAR = _WalkerCosts(ScalarWalker, 2.0, 0.6, 4, 2 * 10**7)
_SIMD = _WalkerCosts(SimdWalker, 0.5, 0.2, 1, 3 * 10**6)


def estimate_best(task: Task) -> Tally:
    costs = _SIMD if simd_method_names(task.root) else _SCALAR
    root_moves = len(task.game.legal_moves(task.root))
    walks = task.walks or max(MIN_WALKS, MIN_WALKS_A_MOVE * root_moves, _affordable_walks(task, costs))
    strata = grow_strata(task, int(costs.frontier_share * walks))
    if strata.ply == task.depth - 1 or not len(strata.rows):
        return exact_tally(strata.next_ply_by_move(root_moves))
    probes = min(_PROBE_WALKS, int(_PROBE_SHARE * walks))
    if _work_of_counting(task, strata, probes) <= costs.counts_per_ply * walks * task.depth:
        return exact_tally(_count_exactly(task))

    pilot = min(int(_PILOT_SHARE * walks), costs.max_pilot_walks)
    replicates = min(replicates_for(walks), (walks - probes - pilot) // root_moves)
    pilot += (walks - probes - pilot) % replicates
    walker = costs.walker(task, task.depth - strata.ply, pilot)
    sizes = train(task, strata, walker, pilot)
    return play_batches(task, strata, walker, sizes, replicates, spent=probes + pilot, planned=walks)


def _affordable_walks(task: Task, costs: _WalkerCosts) -> int:
    """A time budget in walks, from the pace of some plain ones."""
    watch = Stopwatch()
    walk_from_each(task, as_rows([task.root]), task.depth, _PROBE_WALKS, task.random("pace"))
    return int(task.seconds * pace(_PROBE_WALKS, watch) / costs.slower_than_plain)


def _work_of_counting(task: Task, strata: Strata, probes: int) -> float:
    """About how many positions an exact count would have to count the moves of. It errs on the high side."""
    random = task.random("probe")
    rows = strata.rows[random.integers(len(strata.rows), size=probes)]
    values = walk_from_each(task, rows, task.depth - strata.ply - 1, 1, random)["total"]
    if not values.any():  # the walks all died, which says little about how wide the tree is on the way
        return float("inf")
    return len(strata.rows) * float(values.mean() + values.std() / probes**0.5)


def _count_exactly(task: Task) -> list[int]:
    [(children, _)] = children_of(task.game, task.root, as_rows([task.root]))
    counter = Counter(task.game, task.root, task.depth, hash_mb=None, threads=task.threads)
    return counter.count(children, task.depth - 1, task.progress)
