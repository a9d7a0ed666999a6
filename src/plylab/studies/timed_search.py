"""One search from a game's start, timed fairly however short it is."""

from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.games.protocol import Game
from plylab.search.result import SearchResult

_SHORT_SEARCH_NODES = 10**6


def timed_search(game: Game, agent: str) -> SearchResult:
    """A short search is run again, since the first spends most of its time on touching fresh memory."""
    searcher = Searcher(game, parse_agent(agent))
    found = searcher.search([game.start])
    if found.nodes < _SHORT_SEARCH_NODES:
        searcher.new_game()
        found = searcher.search([game.start])
    return found
