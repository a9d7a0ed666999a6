"""Lays out a project folder for an installed plylab."""

import json
from importlib.metadata import distribution
from pathlib import Path

from plylab.files import write_atomically
from plylab.pipeline.shipped import SHIPPED

_PARTS = ("Snakefile", "workflow", "profiles", "config", "examples", "docs", "constraints.txt")
_CONDA_ENVIRONMENT = Path("workflow/envs/plylab.yaml")


def write_project(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the workflow into `folder`. Returns the files written, and those that were there already."""
    sources = [path for part in _PARTS for path in (SHIPPED / part, *sorted((SHIPPED / part).rglob("*")))]
    written, kept = [], []
    for source in sources:
        if not source.is_file() or "__pycache__" in source.parts:
            continue
        name, content = source.relative_to(SHIPPED), source.read_bytes()
        if name == _CONDA_ENVIRONMENT:  # it installs the checkout around it, and a project is none
            content = content.replace(b"-e ../..", _requirement().encode())
        target = folder / name
        if target.exists() or target.is_symlink():
            kept.append(target)
        else:
            write_atomically(target, content)
            written.append(target)
    return written, kept


def _requirement() -> str:
    """What makes pip install this plylab again, by the installer's record of its source (PEP 610)."""
    record = json.loads(distribution("plylab").read_text("direct_url.json") or "{}")
    if not record:  # never the bare name, which on a public index may be someone else's package
        return "path/to/plylab.whl # put your wheel or git URL here"
    if repository := record.get("vcs_info"):
        return f"plylab @ {repository['vcs']}+{record['url']}@{repository['commit_id']}"
    if record.get("dir_info", {}).get("editable"):
        return f"-e {record['url']}"
    return f"plylab @ {record['url']}"
