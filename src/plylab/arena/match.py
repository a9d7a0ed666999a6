"""A match: pairs of games from varied openings, with the sides swapped within each pair."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from pathlib import Path

from plylab.agents.base import rehearse
from plylab.agents.spec import AgentSpec, Budget, parse_agent
from plylab.arena.elo import estimate_elo
from plylab.arena.games import Fixture, seated
from plylab.arena.openings import Opening, given_opening, listed_openings, random_openings
from plylab.arena.records import GameRecord, check_replaceable, save_game
from plylab.arena.sprt import Sprt, SprtResult, parse_sprt
from plylab.arena.tally import AgentCosts, Effort, Tally
from plylab.arena.workers import in_order
from plylab.cores import usable_cores
from plylab.errors import InputError
from plylab.games.loader import load_game
from plylab.games.protocol import DRAW, LOSS, WIN, Game
from plylab.limits import check_count, check_threads
from plylab.seeds import derive_seed

MAX_GAMES = 1_000_000
_PLIES_OF_A_SMALL_GAME = 25


@dataclass(frozen=True)
class MatchResult:
    """Scores and ratings are the first agent's."""

    wins: int
    draws: int
    losses: int
    distinct_games: int
    elo: float
    elo_low: float | None
    """The ends of the 95% interval. After a sweep one of them is None: the games set no limit there."""
    elo_high: float | None
    p_value: float
    """Two-sided, against equal strength."""
    pairs: tuple[int, ...]
    """How many pairs of games gave 0, 1/2, 1, 3/2 and 2 points."""
    evidence: tuple[float, ...]
    """The counts that the interval rests on: `pairs`, discounted for repeats, with an odd last game."""
    openings: int
    """How many different ones were used."""
    agents: tuple[AgentCosts, AgentCosts]
    sprt: SprtResult | None
    games: tuple[GameRecord, ...] = field(repr=False)

    @property
    def first(self) -> str:
        return self.agents[0].name

    @property
    def second(self) -> str:
        return self.agents[1].name


def play_match(
    game: str | Game,
    first: str | AgentSpec,
    second: str | AgentSpec,
    *,
    games: int = 100,
    seed: int = 0,
    position: str | None = None,
    moves: str | None = None,
    openings: Sequence[str] | None = None,
    threads: int | None = None,
    sprt: Sprt | str | None = None,
    save: str | Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> MatchResult:
    """Play `games` games between two agents, and rate the first against the second.

    Games begin at `position` and `moves` if either is given; else at the positions in `openings`, or at the
    start if that list is empty; else after distinct random lines. Too few openings are used again in turn.
    `threads` games run at once (by default one per core), which changes no game unless a budget is a time.
    `sprt` may end the match early. `save` names a file that gets each game as it ends.
    """
    game = load_game(game)
    specs = [parse_agent(spec) if isinstance(spec, str) else spec for spec in (first, second)]
    sprt = parse_sprt(sprt) if isinstance(sprt, str) else sprt
    games = check_count("the number of games", games, 1, MAX_GAMES)
    threads = usable_cores() if threads is None else check_threads(threads)
    if save is not None:
        check_replaceable(Path(save))
    starts = _openings(game, position, moves, openings, games, seed)
    for spec in specs:
        _rehearse(game, spec)

    fixtures = _fixtures(starts, games, seed, paired=specs[0].text != specs[1].text)
    workers = min(games, threads)
    tally, efforts, used = Tally(), [Effort(), Effort()], set()
    with closing(in_order(partial(seated, game, specs), fixtures, workers)) as finished:
        for number, played in enumerate(finished, 1):
            tally.add(played.record, played.result)
            efforts = [total + effort for total, effort in zip(efforts, played.efforts, strict=True)]
            used.add(played.opening)
            if save is not None:
                save_game(Path(save), played.record, append=number > 1)
            if progress:
                progress(number / games)
            if sprt and number % 2 == 0 and sprt.test(tally.evidence()).accepted:
                break

    rating = estimate_elo(tally.evidence())
    return MatchResult(
        wins=tally.results.count(WIN),
        draws=tally.results.count(DRAW),
        losses=tally.results.count(LOSS),
        distinct_games=tally.distinct_games(),
        elo=rating.elo,
        elo_low=rating.low,
        elo_high=rating.high,
        p_value=rating.p_value,
        pairs=tuple(tally.pairs),
        evidence=tuple(tally.evidence()),
        openings=len(used),
        agents=(efforts[0].costs(specs[0].label), efforts[1].costs(specs[1].label)),
        sprt=sprt.test(tally.evidence()) if sprt else None,
        games=tuple(tally.records),
    )


def _openings(
    game: Game, position: str | None, moves: str | None, listed: Sequence[str] | None, games: int, seed: int
) -> Iterable[Opening]:
    if isinstance(listed, str):
        raise InputError("openings must be a list of positions, not one string")
    if listed and (position is not None or moves):
        raise InputError("give either a list of openings or a position and moves, not both")
    if listed:
        return listed_openings(game, listed, games, seed)
    given = given_opening(game, position, moves)
    return random_openings(game, seed) if listed is None and given == Opening() else [given]


def _rehearse(game: Game, spec: AgentSpec) -> None:
    """Compile a searching agent once, before the workers start, so that they inherit the code."""
    if spec.name == "human":
        raise InputError("a match is for programs. To play yourself, use: plylab play")
    rehearse(game, spec)
    if spec.kind.searches and spec.budget == Budget() and game.max_plies > _PLIES_OF_A_SMALL_GAME:
        warnings.warn(
            f"{spec.text} has no budget, so for each move it searches to the end of the game. If that "
            f"proves too slow, give it one, as in {spec.name}:6 or {spec.name}:10ms",
            stacklevel=3,
        )


def _fixtures(openings: Iterable[Opening], games: int, seed: int, *, paired: bool) -> Iterator[Fixture]:
    """An agent that meets itself would only replay a game with the sides swapped, so it is not `paired`."""
    starts = cycle(openings)
    for number in range(games):
        if number % 2 == 0 or not paired:
            opening, dice_seed = next(starts), derive_seed(seed, "dice", number)
        yield Fixture(opening, number % 2, derive_seed(seed, "game", number), dice_seed)
