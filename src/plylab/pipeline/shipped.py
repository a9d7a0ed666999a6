"""Where the workflow, the config and the docs that come with plylab are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""A wheel carries them inside the package; an editable install finds them in its checkout."""
