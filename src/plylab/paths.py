"""Tells before any work that a path cannot be written."""

from pathlib import Path


def obstacle_to(path: Path, *, folder: bool) -> str | None:
    """Why there can be no folder, or no file, at `path`. None if nothing is in the way."""
    try:
        if not folder and path.is_dir():
            return f"{path} is a folder, not a file"
        folders = (path, *path.parents) if folder else path.parents
        return next((f"{place} is a file, not a folder" for place in folders if place.is_file()), None)
    except OSError as error:
        return f"{path}: {error.strerror}"
