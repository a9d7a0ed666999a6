"""The config is a stack of layers: the defaults that ship with plylab, the user's files, then `--config`."""

from collections.abc import Mapping
from functools import cache

from plylab.pipeline.config.yaml_reader import Block, read_yaml
from plylab.pipeline.shipped import SHIPPED


@cache
def defaults() -> Block:
    return read_yaml(SHIPPED / "config" / "config.yaml")[0]


def merge(below: Mapping[str, object], above: Mapping[str, object]) -> Block:
    """Blocks merge key by key, and any other value replaces the one below.

    Snakemake's `update_config` minds the letter case of keys, and lets an empty block erase a full one.
    """
    merged = dict(below)
    for written, value in above.items():
        key = str(written).lower()
        if isinstance(block := merged.get(key), dict) and isinstance(value, dict | None):
            value = merge(block, value or {})
        merged[key] = value
    return merged
