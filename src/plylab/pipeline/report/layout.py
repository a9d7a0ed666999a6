"""What the pages and the summary share: their templates, and clearing an earlier run's figures away."""

import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from plylab.pipeline.report import prose


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("plylab.pipeline.report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "table": prose.markdown_table,
        "text": prose.escape,
        "fenced": prose.fenced,
        "number": prose.number,
        "listing": prose.listing,
        "anchor": anchor,
    }
    return environment.get_template(template).render(values).rstrip() + "\n"


def anchor(heading: str) -> str:
    """The link target that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def remove_figures(folder: Path, keep: Container[str] = ()) -> None:
    for file in folder.glob("*"):
        if file.suffix in (".png", ".svg", ".csv") and file.name not in keep:
            file.unlink()
    with suppress(OSError):  # unless something is left in it
        folder.rmdir()
