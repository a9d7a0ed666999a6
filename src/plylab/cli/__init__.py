"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import logging
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from plylab.errors import PlylabError
from plylab.memory import plain_shortage
from plylab.process import tune_process

_COMMANDS = (
    "solve",
    "best",
    "play",
    "match",
    "tournament",
    "replay",
    "perft",
    "estimate",
    "check",
    "bisect",
    "uci",
    "ui",
    "init",
    "plan",
    "warm",
)
_BAD_INPUT = 2

app = typer.Typer(
    help="A laboratory for game-tree search.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"plylab {version('plylab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


for _name in _COMMANDS:
    app.command(_name)(import_module(f"plylab.cli.{_name}").command)


class _Notices(logging.Handler):
    """Prints each message once, to standard error as it is by then: a progress bar redirects it."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            print(message, file=sys.stderr)


def _report_notices() -> None:
    logger = logging.getLogger("plylab")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)
    warnings.formatwarning = lambda message, *_where, **_line: f"warning: {message}\n"


def main(arguments: list[str] | None = None) -> None:
    tune_process()
    _report_notices()
    try:
        with plain_shortage():
            app(arguments, prog_name="plylab")
    except (PlylabError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
