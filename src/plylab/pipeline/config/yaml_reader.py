"""Reads YAML without its surprises: every scalar stays text, and every value remembers its line.

PyYAML parses. No loader keeps lines, leaves `1.10` and `no` as typed, and finds `Seed` repeated as `seed`.
"""

import re
from pathlib import Path
from typing import TypeAlias

import yaml

from plylab.errors import InputError
from plylab.text import read_text

Block: TypeAlias = dict[str, object]
KeyPath: TypeAlias = tuple[str | int, ...]
Places: TypeAlias = dict[KeyPath, str]

MAX_CHARACTERS = 200_000
MAX_VALUES = 20_000
MAX_NESTING = 10


def read_yaml(file: Path, bare_list: str | None = None) -> tuple[Block, Places]:
    """The file's settings with keys in lower case, and where in the file each one stands.

    `bare_list` is the key that a file which is only a list is taken to have left out.
    """
    return _parse(read_text(file), file, bare_list)


def read_assignment(text: str) -> tuple[str, object]:
    """`KEY=VALUE`, as Snakemake's `--config` takes it."""
    key, equals, value = text.partition("=")
    if not equals or not key.isidentifier():
        raise InputError(
            f'--config takes KEY=VALUE or a block, as in "connect4={{depths: [5]}}", not {text!r}'
        )
    return key, _parse(f"value: {value}", Path("--config"))[0]["value"]


def _parse(text: str, file: Path, bare_list: str | None = None) -> tuple[Block, Places]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{file} is longer than the limit of {MAX_CHARACTERS:,} characters")
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r" *\t\s*[^#\s]", line):
            raise InputError(f"{file}, line {number}: indent with spaces, since YAML allows no tabs there")
    try:
        root = yaml.compose(text.replace("\t", " "), Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, [error.context, error.problem]))
        if "mapping values" in cause:
            cause += ". Check the indent, and write a value's own colon without a space, as in minimax:4"
        raise InputError(f"{file}{line}: not valid YAML: {cause}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{file}: not valid YAML: {error}") from None
    if root is None:
        return {}, {}
    if bare_list and not isinstance(root, yaml.MappingNode):
        key = yaml.ScalarNode("", bare_list, root.start_mark)
        root = yaml.MappingNode("", [(key, root)])
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{file} must hold `key: value` lines")
    places: Places = {}
    return _block(root, (), file, places), places


def _convert(node: yaml.Node, path: KeyPath, file: Path, places: Places) -> object:
    places.setdefault(path, f"{file}, line {node.start_mark.line + 1}")
    if len(places) > MAX_VALUES or len(path) > MAX_NESTING:
        raise InputError(f"{file} has over {MAX_VALUES:,} values, or nests more than {MAX_NESTING} deep")
    if isinstance(node, yaml.SequenceNode):
        return [_convert(item, (*path, index), file, places) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value.lower() in ("", "~", "null") else node.value
    return _block(node, path, file, places)


def _block(node: yaml.Node, path: KeyPath, file: Path, places: Places) -> Block:
    block: Block = {}
    for key_node, value_node in node.value:
        # A key inside a list may be the path of a user's file, as in `- Agent.py: 4`.
        key = str(key_node.value) if str(key_node.value).endswith(".py") else str(key_node.value).lower()
        here = f"{file}, line {key_node.start_mark.line + 1}"
        if key in block:
            raise InputError(f"{here}: {key!r} is set twice; it already stands in {places[*path, key]}")
        places[*path, key] = here
        block[key] = _convert(value_node, (*path, key), file, places)
    return block
