"""A study's tables as the report and MLflow get them."""

from collections.abc import Mapping
from typing import TypeAlias

import pandas as pd

Frames: TypeAlias = Mapping[str, pd.DataFrame]


def select(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows with these values. A table that no job filled has no columns, and stays as it is."""
    for column, value in wanted.items():
        table = table if table.empty else table[table[column] == value]
    return table
