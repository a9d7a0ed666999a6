"""One game of a match, from its fixture to its record."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from plylab.agents.base import Agent, make_agent
from plylab.agents.spec import AgentSpec
from plylab.arena.loop import play_out, player_after, result_after
from plylab.arena.openings import Opening
from plylab.arena.records import GameRecord
from plylab.arena.tally import Effort
from plylab.games.protocol import DRAW, Game


@dataclass(frozen=True)
class Fixture:
    opening: Opening
    mover: int
    """Which agent is to move when the opening ends."""
    seed: int
    dice_seed: int


@dataclass(frozen=True)
class Played:
    opening: Opening
    record: GameRecord
    result: int
    """For the match's first agent."""
    efforts: tuple[Effort, Effort]


@contextmanager
def seated(game: Game, specs: Sequence[AgentSpec]) -> Iterator[Callable[[Fixture], Played]]:
    """Seats both agents, for as many games as one process plays."""
    with ExitStack() as stack:
        agents = [stack.enter_context(closing(make_agent(game, spec))) for spec in specs]
        yield partial(_play, game, agents, [spec.label for spec in specs])


def _play(game: Game, agents: Sequence[Agent], names: Sequence[str], fixture: Fixture) -> Played:
    opening, mover = fixture.opening, fixture.mover
    history, given = opening.retraced(game)
    moves, dice, efforts = list(opening.moves), list(opening.dice), (Effort(), Effort())
    steps = list(play_out(game, [agents[mover], agents[1 - mover]], history, fixture.seed, fixture.dice_seed))
    for step in steps:
        if step.search:
            efforts[step.player ^ mover].add(step.search)
            moves.append(game.move_name(step.before, step.search.move))
        elif step.roll is not None:
            dice.append(step.roll)
    starter = mover ^ player_after(given)
    result = (result_after(game, history, steps) or DRAW) * (-1) ** mover  # for the match's first agent
    record = GameRecord(
        game=game.name,
        first=names[starter],
        second=names[1 - starter],
        position=opening.position,
        moves=tuple(moves),
        opening_plies=len(opening.moves),
        dice=tuple(dice),
        result=-result if starter else result,
    )
    return Played(opening, record, result, efforts)
