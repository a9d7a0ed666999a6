"""Lays out a project folder for an installed plylab, or brings an earlier release's up to date."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from itertools import count, filterfalse
from os.path import lexists, normpath
from pathlib import Path

from plylab.files import write_atomically
from plylab.pipeline.loaded import digest
from plylab.pipeline.shipped import SHIPPED

_PARTS = ("Snakefile", "workflow", "profiles", "config", "examples", "docs", "constraints.txt")
_CONDA_ENVIRONMENT = Path("workflow/envs/plylab.yaml")
_RELEASED = Path(__file__).with_name("released.json")
"""The digests that each file had in earlier releases, by which an upgrade knows that it was not edited."""
_RELATIVE_LINK = re.compile(r"!?\[([^][]+)\]\((?!\w+:)([^)#\s]+)[^)\s]*\)")


def write_project(folder: Path, upgrade: bool = False) -> tuple[list[Path], list[str]]:
    """Copy the workflow into `folder`. Returns the files written, and a note on each of the user's own.

    An upgrade replaces what an earlier release wrote and nobody edited, except the config. It must replace
    edited rules too, which are then kept under another name.
    """
    released = json.loads(_RELEASED.read_bytes()) if upgrade else {}
    written, notes = [], []
    for name, content in _project_files():
        target = folder / name
        if upgrade and target.is_file() and target.read_bytes() == content:
            continue
        if lexists(target) and digest(target) not in released.get(str(name), ()):
            if not (upgrade and name.parts[0] == "workflow"):
                notes.append(f"kept your {target}")
                continue
            copy = next(filterfalse(lexists, (Path(f"{target}.old{n}") for n in count(1))))
            write_atomically(copy, target.read_bytes())
            notes.append(f"replaced {target}. Carry over any edits of yours from {copy.name}")
        write_atomically(target, content)
        written.append(target)
    return written, notes


def _project_files() -> Iterator[tuple[Path, bytes]]:
    sources = [path for part in _PARTS for path in (SHIPPED / part, *sorted((SHIPPED / part).rglob("*")))]
    for source in sources:
        if source.is_file() and "__pycache__" not in source.parts:
            name, content = source.relative_to(SHIPPED), source.read_bytes()
            if name == _CONDA_ENVIRONMENT:  # it installs the checkout around it, and a project is none
                content = content.replace(b"-e ../..", _requirement().encode())
            if name.suffix == ".md":
                content = _without_outward_links(content.decode(), name.parent).encode()
            yield name, content


def _without_outward_links(text: str, folder: Path) -> str:
    """A project has neither the source nor the published reports, so a link to those says where they are."""

    def replace(link: re.Match[str]) -> str:
        target = normpath(folder / link[2])
        return link[0] if target.split("/")[0] in _PARTS else f"{link[1]} (`{target}` in plylab's repository)"

    return _RELATIVE_LINK.sub(replace, text)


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
