"""Picking rows out of a result table."""

import pandas as pd


def select(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows with these values. A table that no job filled has no columns, and stays as it is."""
    for column, value in wanted.items():
        table = table if table.empty else table[table[column] == value]
    return table
