"""What a person is told before a search with no budget, whose size is in general known only by trying."""

import logging
from typing import Any

from plylab.games.protocol import Game
from plylab.search.limits import MAX_NODES_TO_END
from plylab.search.state import MAX_PLIES
from plylab.search.techniques import techniques_of
from plylab.search.to_the_end import TooLargeError, is_far_beyond
from plylab.specs.agents import SEARCH_AGENTS, AgentSpec, Budget
from plylab.specs.games import CONNECT4_STANDARD_SIZE, read_connect4_size
from plylab.specs.impartial import CoinsSpec
from plylab.text import split_spec

_log = logging.getLogger(__name__)
_SMALL_TREE = 20_000  # both forecasts run low, so a search may take seconds from here on
# The largest rings that may fit the limit on nodes, with a table of any size. Each coin doubles the nodes.
LARGEST_RING, LARGEST_RING_WITH_SORTING = 23, 26


def refuse_hopeless_start(game: Game, position: Any, spec: AgentSpec) -> None:
    """Refuse the usual starts that are known to need too many nodes. With a table, no forecast can tell."""
    built_in = type(game).__module__.startswith("plylab.")
    if not (built_in and position == game.start and _goes_to_the_end(game, spec)):
        return
    techniques = techniques_of(spec, game)
    if not techniques.table or spec.options.get("ignore"):
        return
    name, size, options = split_spec(game.name)
    if name == "coins":
        game.check_compilable()  # a budget would not lift that limit
        ring = CoinsSpec.read(size, options)
        largest = LARGEST_RING_WITH_SORTING if techniques.sorting else LARGEST_RING
        hopeless, what = ring.take == 3 and ring.size > largest, f"a ring of over {largest} coins"
    elif name == "connect4":
        sides = zip(read_connect4_size(size, options), CONNECT4_STANDARD_SIZE, strict=True)
        hopeless, what = all(side >= least for side, least in sides), "an empty board of 7x6 or more"
    else:
        return
    if hopeless:
        raise TooLargeError(
            f"{spec.name} cannot search {game.name} to the end: {what} needs more than the limit of "
            f"{MAX_NODES_TO_END:,} nodes. Give a budget, as in {spec.name}:4 or {spec.name}:1s, or use the "
            "agent `perfect`."
        )


def announce_long_search(game: Game, position: Any, spec: AgentSpec) -> None:
    """Say so if this agent's search may go on for long, and then fail."""
    if not _goes_to_the_end(game, spec):
        return
    game.check_compilable()
    techniques = techniques_of(spec, game)

    def exceeds(nodes: int, *, with_table: bool) -> bool:
        if game.least_nodes_to_end(position) > nodes:
            return True
        return not with_table and is_far_beyond(game, position, nodes, pruning=techniques.pruning)

    refused_at_once = exceeds(MAX_NODES_TO_END, with_table=techniques.table)
    if not refused_at_once and exceeds(_SMALL_TREE, with_table=False):
        _log.info(
            f"Searching {game.name} to the end, with no budget. That may take minutes: it "
            f"gives up after {MAX_NODES_TO_END:,} nodes."
        )


def _goes_to_the_end(game: Game, spec: AgentSpec) -> bool:
    can_end = not game.has_dice and game.max_plies < MAX_PLIES
    return can_end and spec.name in SEARCH_AGENTS and spec.budget == Budget()
