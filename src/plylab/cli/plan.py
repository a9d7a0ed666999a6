from pathlib import Path
from typing import Annotated

import typer


def command(
    configfile: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Laid over config/config.yaml.")
    ] = None,
    config: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help='Such as "connect4={depths: [5]}".')
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Default: this machine's.")] = None,
) -> None:
    """Say which studies snakemake would run, and roughly how long that takes. It changes nothing."""
    from plylab.cores import usable_cores
    from plylab.pipeline.config.yaml_reader import read_assignment
    from plylab.pipeline.forecast import forecast
    from plylab.pipeline.plan import Plan

    plan = Plan([Path("config/config.yaml"), *(configfile or [])], dict(map(read_assignment, config or [])))
    print(*forecast(plan.studies, plan.pending(), cores or usable_cores()), sep="\n")
