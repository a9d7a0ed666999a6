"""The config's JSON Schema, with which an editor completes and checks keys. `make schema` writes it.

It comes from the models, and is widened to the other ways in which a value may be written. The comments in
the shipped config.yaml become its descriptions.
"""

import json
from itertools import takewhile
from typing import Any, TypeAlias

from plylab.pipeline.config.model import STUDIES, General, in_report_order, study_model
from plylab.pipeline.config.study import Settings
from plylab.pipeline.config.yaml_reader import KeyPath, read_yaml
from plylab.pipeline.shipped import SHIPPED

Schema: TypeAlias = dict[str, Any]

_LIMITS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum"}
_SWITCH = {"type": ["boolean", "string"], "pattern": "^([Oo](n|ff|N|FF)|[Yy](es|ES)|[Nn][Oo])$"}


def config_schema() -> Schema:
    comments = _comments()

    def block(model: type[Settings], path: KeyPath) -> Schema:
        whole = model.model_json_schema()
        return _widened(whole, whole.get("$defs", {}), path, comments)

    keys = block(General, ())["properties"]
    keys |= {study: block(study_model(study), (study,)) for study in in_report_order(STUDIES)}
    for key in ("tracking", *STUDIES):
        keys[key] |= _SWITCH | {"type": [*keys[key]["type"], *_SWITCH["type"]]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "plylab's config",
        "type": ["object", "null"],
        "properties": keys,
        "additionalProperties": False,
    }


def _widened(node: Schema, definitions: Schema, path: KeyPath, comments: dict[KeyPath, str]) -> Schema:
    node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    wide: Schema = {"description": comments[path]} if comments.get(path) else {}
    if "properties" in node:
        keys = {
            key: _widened(about, definitions, (*path, key), comments)
            for key, about in node["properties"].items()
        }
        return wide | {"type": ["object", "null"], "properties": keys, "additionalProperties": False}
    if "prefixItems" in node:
        return wide | {"type": "string", "pattern": r"^\d+ *[xX\u00d7] *\d+$"}
    if "items" in node:  # or one entry, or several without their brackets
        entry = _widened(node["items"], definitions, (*path, 0), comments)
        return wide | {"anyOf": [{"type": ["array", "string", "null"], "items": entry}, entry]}
    if node["type"] in ("integer", "number"):  # or text, such as 10^6
        limits = {limit: node[key] for short, limit in _LIMITS.items() for key in {short, limit} & set(node)}
        return wide | {"type": [node["type"], "string"], "pattern": r"^[\d.][\d_,.eE+^* ]*$", **limits}
    return wide | (_SWITCH if node["type"] == "boolean" else {})


def _comments() -> dict[KeyPath, str]:
    """Those on each key's line, and on the indented lines just above it."""
    file = SHIPPED / "config" / "config.yaml"
    lines, comments = file.read_text(encoding="utf-8").split("\n"), {}
    for path, place in read_yaml(file)[1].items():
        number = int(place.rpartition(" ")[2]) - 1
        above = takewhile(
            lambda line: line.lstrip(" ").startswith("#") and line[0] == " ", lines[:number][::-1]
        )
        parts = [line.partition(" # ")[2] for line in [*list(above)[::-1], lines[number]]]
        comments[path] = "" if isinstance(path[-1], int) else "\n".join(filter(None, parts))
    return comments


if __name__ == "__main__":
    print(json.dumps(config_schema(), indent=1))
