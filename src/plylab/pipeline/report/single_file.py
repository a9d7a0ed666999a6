"""The report's pages as one HTML file that needs no other, so that it can be mailed."""

import posixpath
from base64 import b64encode
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path, PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.token import Token

from plylab.pipeline.report.layout import anchor, render

_MEDIA_TYPES = {".svg": "image/svg+xml", ".csv": "text/csv"}


def as_html(folder: Path, pages: Mapping[str, str]) -> str:
    """`pages` is their markdown by their path from `folder`. HTML in it is shown as text."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    sections = {}
    for page, text in pages.items():
        tokens = markdown.parse(text)
        for before, token in pairwise(tokens):
            if before.type == "heading_open":
                before.attrs["id"] = _id(page, anchor(token.content))
            for child in token.children or []:
                _point_inwards(child, folder, page)
        sections[_id(page)] = markdown.renderer.render(tokens, markdown.options, {})
    return render("report.html.j2", sections=sections)


def _point_inwards(token: Token, folder: Path, page: str) -> None:
    """A link to a page becomes one to its section. A picture or table comes into the file."""
    attribute = {"image": "src", "link_open": "href"}.get(token.type)
    if not attribute or ":" in (address := str(token.attrs[attribute])):
        return
    file, _, heading = address.partition("#")
    target = PurePosixPath(
        posixpath.normpath(posixpath.join(posixpath.dirname(page), file)) if file else page
    )
    if target.suffix == ".png":
        target = target.with_suffix(".svg")
    if target.suffix in _MEDIA_TYPES:
        content = b64encode((folder / target).read_bytes()).decode()
        token.attrs[attribute] = f"data:{_MEDIA_TYPES[target.suffix]};base64,{content}"
        if attribute == "href":
            token.attrs["download"] = f"{target.parent.name}-{target.name}"
    else:
        token.attrs[attribute] = f"#{_id(str(target), heading)}"


def _id(page: str, heading: str = "") -> str:
    return "-".join(filter(None, [page.removesuffix(".md").replace("/", "-"), heading]))
