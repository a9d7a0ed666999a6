import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is missing.")],
    upgrade: Annotated[
        bool, typer.Option("--upgrade", help="Renew an earlier release's files. Yours are kept.")
    ] = False,
) -> None:
    """Write the workflow, its configs and the docs into a folder. Nothing of yours is lost."""
    from plylab.pipeline.scaffold import write_project

    written, notes = write_project(folder, upgrade)
    for note in notes:
        print(note)
    run = f"{_snakemake()} --cores 16"
    print(f"Wrote {len(written)} files. In {folder}, edit config/config.yaml and run: {run}")


def _snakemake() -> str:
    """The command for the Snakemake that can import plylab. After pipx or `uv tool` it is not on the PATH."""
    found = shutil.which("snakemake")
    if found and Path(found).parent == Path(sys.executable).parent:
        return "snakemake"
    return shlex.join([sys.executable, "-P", "-m", "snakemake"])
