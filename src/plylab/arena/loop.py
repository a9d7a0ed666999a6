"""The game loop: throw the dice, ask an agent, play its move, until the rules give a result."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from plylab.agents.base import Agent
from plylab.errors import IllegalError, InputError
from plylab.games.protocol import Game, Move
from plylab.search.result import SearchResult
from plylab.seeds import derive_seed


@dataclass(frozen=True)
class Step:
    """A move, which has a `search`, or a throw of the dice, which has a `roll`."""

    player: int
    """Whose turn it is: 0 for the side that was to move when play began, else 1."""
    before: Any
    after: Any
    search: SearchResult | None = None
    roll: int | None = None
    """An index into `Game.rolls(before)`."""


def play_out(
    game: Game, agents: Sequence[Agent], history: list[Any], seed: int, dice_seed: int | None = None
) -> Iterator[Step]:
    """Play on from `history[-1]`, with `agents[0]` to move, and yield each step as it is taken.

    Each new position is appended to `history`, so `game.result(history)` gives the outcome afterwards.
    Games with equal `dice_seed` get the same throws.
    """
    for agent in agents:
        agent.new_game()
    dice = random.Random(derive_seed(seed if dice_seed is None else dice_seed, "dice"))
    plies = 0
    while game.result(history) is None:
        player, before = plies % 2, history[-1]
        if rolls := game.rolls(before):
            [roll] = dice.choices(range(len(rolls)), [chance for _, chance in rolls])
            step = Step(player, before, rolls[roll][0], roll=roll)
        elif plies < game.max_plies:
            search = agents[player].choose(history, derive_seed(seed, "move", plies))
            step = Step(player, before, game.play(before, search.move), search)
            plies += 1
        else:
            raise InputError(f"a game of {game.name} is not over after its max_plies of {game.max_plies:,}")
        history.append(step.after)
        yield step


def retrace(game: Game, position: Any, moves: Sequence[str], dice: Sequence[int]) -> Iterator[Step]:
    """The steps from `position` that these named moves and throws stand for."""
    throws = iter(dice)
    for ply, name in enumerate([*moves, None]):
        while rolls := game.rolls(position):
            roll = next(throws, None)
            if roll is None and name is None:
                return
            if roll is None or not 0 <= roll < len(rolls):
                raise IllegalError(f"the throw before move {ply + 1} is missing or impossible")
            step = Step(ply % 2, position, rolls[roll][0], roll=roll)
            position = step.after
            yield step
        if name is not None:
            move = game.parse_move(position, name)
            step = Step(ply % 2, position, game.play(position, move), SearchResult(move))
            position = step.after
            yield step


def name_line(game: Game, position: Any, moves: Iterable[Move]) -> list[str]:
    """The names of moves that are played one after another from `position`."""
    names = []
    for move in moves:
        names.append(game.move_name(position, move))
        position = game.play(position, move)
    return names
