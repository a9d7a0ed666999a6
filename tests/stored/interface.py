"""Prints the public interface of the plylab that runs it. A release's own output is kept beside this file."""

import dataclasses
import inspect
import json
import typing

import typer.main

import plylab
from plylab.cli import app


def parameters(function):
    """Each as [name, kind, whether it must be given]."""
    found = inspect.signature(function).parameters.values()
    return [
        [one.name, one.kind.name, one.default is one.empty and "VAR" not in one.kind.name] for one in found
    ]


def members(cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    declared = [name for base in cls.__mro__ for name in inspect.get_annotations(base)]
    return sorted({name for name in [*dir(cls), *fields, *declared] if not name.startswith("_")})


def results(function):
    """The fields of what it returns."""
    returned = inspect.signature(function).return_annotation
    classes = [cls for cls in (returned, *typing.get_args(returned)) if dataclasses.is_dataclass(cls)]
    return sorted({field.name for cls in classes for field in dataclasses.fields(cls)})


def interface():
    public = {name: getattr(plylab, name) for name in plylab.__all__}
    functions = {name: item for name, item in public.items() if inspect.isfunction(item)}
    classes = {name: item for name, item in public.items() if inspect.isclass(item)}
    records = {name: cls for name, cls in classes.items() if dataclasses.is_dataclass(cls)}
    commands = typer.main.get_command(app).commands
    return {
        "names": sorted(public),
        "parameters": {name: parameters(item) for name, item in (functions | records).items()},
        "results": {name: results(function) for name, function in functions.items()},
        "members": {name: members(cls) for name, cls in classes.items()},
        "flags": {
            name: [
                flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-"
            ]
            for name, command in commands.items()
        },
    }


if __name__ == "__main__":
    print(json.dumps(interface()))
