import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plylab.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    SeedOption,
    progress_bar,
    show,
)
from plylab.errors import InputError, PlylabError
from plylab.games.chess import is_chess
from plylab.paths import obstacle_to
from plylab.text import parse_count, read_text, slug

if TYPE_CHECKING:
    from plylab.arena.match import MatchResult
    from plylab.games.protocol import Game

MATCHES_FOLDER = Path("results", "matches")


def command(
    game: GameArgument,
    first: Annotated[str, typer.Argument(metavar="A", help="An agent: ordered:6, table:5ms, my_agent.py...")],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    games: Annotated[str, typer.Option("--games", "-g", metavar="N", help="How many games.")] = "100",
    openings: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|none",
            help="Positions to start from, one a line (EPD or FEN for chess). The default is random lines.",
        ),
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]", help="Stop once the games tell these two leads apart."
        ),
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Games at once. The default is one per core.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"The default is a new file in {MATCHES_FOLDER}.")
    ] = None,
    pgn: Annotated[Path | None, typer.Option(metavar="FILE", help="Write chess games as PGN too.")] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Play a match between two agents, and rate A against B."""
    from plylab.arena.match import play_match
    from plylab.games.loader import load_game

    rules = load_game(game)
    if pgn:
        _check_pgn(pgn, rules, {"--save": save, "--openings": openings})
    with _file_for_games(save, f"{game} {first} vs {second}") as file, progress_bar("Playing") as progress:
        result = play_match(
            rules,
            first,
            second,
            games=parse_count(games),
            seed=seed,
            position=position,
            moves=moves,
            openings=_read_openings(rules, openings),
            threads=threads,
            sprt=sprt,
            save=file,
            progress=progress,
        )
    fields = asdict(replace(result, games=())) | {"games": len(result.games), "saved": str(file)}
    show(as_json, fields, f"{_describe(result)}\n\nTo see a game: plylab replay {shlex.quote(str(file))} 1")
    if pgn:
        from plylab.interop.pgn import write_pgn

        write_pgn(pgn, rules, result)


def _check_pgn(pgn: Path, game: "Game", other_files: dict[str, str | Path | None]) -> None:
    """Before the match, since the file is written after it."""
    if not is_chess(game.name):
        raise InputError(f"PGN is for chess, not {game.name}. The games are saved in any case")
    for option, other in other_files.items():
        if other and pgn.resolve() == Path(other).resolve():
            raise InputError(f"--pgn and {option} must name different files")
    if obstacle := obstacle_to(pgn, folder=False):
        raise InputError(f"--pgn cannot be written: {obstacle}")


def _read_openings(game: "Game", file: str | None) -> list[str] | None:
    if file is None:
        return None
    if file.lower() == "none":
        return []
    if is_chess(game.name):
        from plylab.interop.epd import read_openings

        positions = read_openings(Path(file))
    else:
        lines = [line.partition("#")[0].strip() for line in read_text(file).splitlines()]
        positions = [line for line in lines if line]
    if not positions:
        raise InputError(f"{file} holds no positions")
    return positions


@contextmanager
def _file_for_games(chosen: Path | None, title: str) -> Iterator[Path]:
    """`chosen`, or else a new file, reserved at once so that two matches never share one."""
    if chosen:
        yield chosen
        return
    try:
        MATCHES_FOLDER.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            file = MATCHES_FOLDER / f"{slug(title)}.{number}.csv"
            with suppress(FileExistsError):
                file.touch(exist_ok=False)
                break
    except OSError as error:
        raise InputError(
            f"cannot save games in {MATCHES_FOLDER}: {error.strerror}. Use --save FILE"
        ) from None
    try:
        yield file
    except (KeyboardInterrupt, PlylabError):
        if file.stat().st_size:
            print(f"The games that were finished are in {file}", file=sys.stderr)
        raise
    finally:
        if not file.stat().st_size:
            file.unlink()


def _describe(result: "MatchResult") -> str:
    first, second = (agent.name for agent in result.agents)
    low, high, games = result.elo_low, result.elo_high, len(result.games)
    if low is None:
        interval = f"at most {round(high or 0):+} (a sweep sets no lower limit)"
    elif high is None:
        interval = f"at least {round(low):+} (a sweep sets no upper limit)"
    else:
        interval = f"{round(low):+} to {round(high):+}"
    stronger = first if result.elo > 0 else second
    lines = [
        f"{first} against {second}: {result.wins:,} won, {result.draws:,} drawn, {result.losses:,} lost",
        f"Elo {round(result.elo):+}, 95% interval {interval}",
        f"{stronger} is stronger." if result.p_value < 0.05 else "These games do not show which is stronger.",
        f"Games: {games:,}, of which {result.distinct_games:,} distinct. Openings: {result.openings:,}.",
    ]
    if round(2 * sum(result.evidence)) < games:
        lines.append("Some pairs of games repeat others, so the interval counts only the distinct pairs.")
    if test := result.sprt:
        verdict = f"{test.accepted} accepted" if test.accepted else "undecided, so play more games"
        lines.append(f"SPRT: {verdict} (LLR {test.llr:.2f}, bounds {test.lower:.2f} and {test.upper:.2f})")
    width = max(len(first), len(second), len("Per move"))
    lines += ["", f"{'Per move':{width}}  branching   evaluations         nodes         ms  depth"]
    lines += [
        f"{agent.name:{width}} {agent.branching_factor:10.2f} {agent.evaluations_per_move:13,.1f} "
        f"{agent.nodes_per_move:13,.1f} {agent.ms_per_move:10,.3f} {agent.depth:6.1f}"
        for agent in result.agents
    ]
    return "\n".join(lines)
