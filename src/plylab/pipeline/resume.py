"""The workflow that plylab 0.1.0 wrote into a project imports this module, and no later one does."""

import sys


def keep_finished(_result_files: object) -> None:
    sys.exit(
        "This folder's workflow was written by an earlier plylab. Run `plylab init --upgrade .` in it, "
        "which keeps your config, edits and results."
    )
