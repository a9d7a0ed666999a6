"""What a person is told before a search with no budget, whose size is in general known only by trying."""

import logging
from typing import Any

from plylab.agents.spec import SEARCH_AGENTS, AgentSpec, Budget
from plylab.games.protocol import Game
from plylab.search.limits import MAX_NODES_TO_END
from plylab.search.state import MAX_PLIES
from plylab.search.techniques import techniques_of
from plylab.search.to_the_end import needs_more_than

_log = logging.getLogger(__name__)
_SMALL_TREE = 20_000  # the forecast runs low, so a search may take seconds from here on


def announce_long_search(game: Game, position: Any, spec: AgentSpec) -> None:
    """Say so if this agent's search may go on for long, and then fail."""
    can_end = not game.has_dice and game.max_plies < MAX_PLIES
    if not (can_end and spec.name in SEARCH_AGENTS and spec.budget == Budget()):
        return
    game.check_compilable()
    techniques = techniques_of(spec, game)
    if needs_more_than(MAX_NODES_TO_END, game, position, pruning=techniques.pruning, table=techniques.table):
        return  # it will be refused at once
    if needs_more_than(_SMALL_TREE, game, position, pruning=techniques.pruning, table=False):
        _log.info(
            f"Searching {game.name} to the end, with no budget. That may take minutes: it "
            f"gives up after {MAX_NODES_TO_END:,} nodes."
        )
