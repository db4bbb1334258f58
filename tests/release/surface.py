"""Describes Diorama's public surface as JSON, and compares two such descriptions.

A release's `freeze.py` runs this file under that release, so it imports nothing from Diorama but the public package.
"""

import inspect
import io
import json
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress

import diorama
from diorama.cli import main

# The lists under these keys may gain members. Any other list is a value, which must stay as it is.
GROWING_LISTS = ("choices", "flags", "keys", "readable", "signals")


def python_names():
    """Returns the parameters of each name in `diorama.__all__`, as [name, kind] or [name, kind, default]."""
    names = {}
    for name in diorama.__all__:
        member = getattr(diorama, name)
        if inspect.isclass(member):
            _self, *parameters = inspect.signature(member.__init__).parameters.values()
        else:
            parameters = inspect.signature(member).parameters.values()
        names[name] = [
            [it.name, it.kind.name] + ([] if it.default is it.empty else [repr(it.default)]) for it in parameters
        ]
    return names


def signature_breaks(released, today):
    """Yields each way in which a call that fitted the `released` parameters could fail to fit today's."""
    for index, parameter in enumerate(released):
        name, kind, *default = parameter
        if kind == "KEYWORD_ONLY":
            found = next((it for it in today if it[0] == name and it[1] in (kind, "POSITIONAL_OR_KEYWORD")), None)
        elif kind.startswith("VAR_"):
            found = next((it for it in today if it[1] == kind), None)
        else:
            found = next((it for it in today[index : index + 1] if it[:2] == [name, kind]), None)
        if not found:
            yield f"'{name}' is gone or has moved"
        elif default and found[2:] != default:
            yield f"'{name}' has another default"
    for name, kind, *default in today:
        if not default and not kind.startswith("VAR_") and name not in [it[0] for it in released]:
            yield f"'{name}' is new and required"


def commands():
    """Returns the flags of each command, as its --help lists them."""
    names = re.findall(r"^    (\w+)", _help_text().partition("commands:")[2], re.MULTILINE)
    return {
        name: {"flags": sorted(set(re.findall(r"(?:^  |, )(--?\w[\w-]*)", _help_text(name), re.M)))} for name in names
    }


def _help_text(*words):
    with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
        main([*words, "--help"])
    return output.getvalue()


def output_keys(scene):
    """Runs each command that prints JSON, and returns the keys that it printed. The scene must have a warning."""
    lines = {
        "check": ["check", scene, "--json"],
        "run": ["run", scene, "--steps", "40", "--trace", "/root"],
        "colliders": ["colliders", scene],
        "schema": ["schema"],
    }
    printed = {}
    for name, words in lines.items():
        done = subprocess.run([sys.executable, "-m", "diorama", *words], capture_output=True, check=True, timeout=60)
        printed[name] = json.loads(done.stdout)
    printed["check.problems[]"] = printed["check"]["problems"][0]
    printed["run.nodes.*"] = printed["run"]["nodes"]["/root"]
    printed["run.signals[]"] = printed["run"]["signals"][0]
    printed["colliders.colliders[]"] = printed["colliders"]["colliders"][0]
    printed["schema.properties"] = printed["schema"]["properties"]
    printed["schema.$defs"] = printed["schema"]["$defs"]
    return {name: {"keys": sorted(value)} for name, value in printed.items()}


def declarations(node_types, behaviors, settings):
    """Returns the props, signals and handlers of each built-in, and the scene settings of each dimension."""
    described = {f"settings in {dimension}D": _props(record.fields) for dimension, record in settings.items()}
    for kind in node_types:
        described[kind.__name__] = _props(kind.fields) | _wiring(kind)
    for kind in behaviors:
        for dimension in [kind.dimension] if kind.dimension else [3, 2]:
            readable = {"readable": list(kind.readable)}
            described[f"{kind.__name__} in {dimension}D"] = (
                _props(kind.props(dimension).fields) | _wiring(kind) | readable
            )
    return described


def _props(fields):
    flat = dict(_leaves("", fields))
    return {
        "defaults": {path: _as_json(field.default) for path, field in flat.items()},
        "options": {
            path: {"choices": list(field.choices)} for path, field in flat.items() if hasattr(field, "choices")
        },
    }


def _leaves(prefix, fields):
    """Yields (path, field) for each field that holds no others, looking inside records, variants and lists."""
    for name, field in fields.items():
        if hasattr(field, "fields"):
            yield from _leaves(f"{prefix}{name}.", field.fields)
        elif hasattr(field, "cases"):
            yield from _leaves(f"{prefix}{name}.", field.cases)
        else:
            yield prefix + name, field
            item = getattr(field, "item", None)
            if hasattr(item, "fields") or hasattr(item, "cases"):
                yield from _leaves(prefix, {f"{name}[]": item})


def _wiring(kind):
    """A handler is listed once for each number of arguments that it takes, as in `damage/0` and `damage/1`."""
    handlers = [
        f"{name}/{count}"
        for name, handler in kind.handlers.items()
        for count in range(len(handler.parameters) - handler.optional, len(handler.parameters) + 1)
    ]
    return {"signals": list(kind.signals), "handlers": {"keys": handlers}}


def _as_json(value):
    if isinstance(value, Mapping):
        return {key: _as_json(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(entry) for entry in value]
    return value


def differences(released, today, tolerance=0.0, path=""):
    """Yields what `today` has lost or changed. Objects and the `GROWING_LISTS` may have gained entries."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{path}/{key} is gone"
            elif key in GROWING_LISTS and isinstance(value, list) and isinstance(today[key], list):
                yield from (f"{path}/{key} has lost {it!r}" for it in value if it not in today[key])
            else:
                yield from differences(value, today[key], tolerance, f"{path}/{key}")
    elif isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        for index, pair in enumerate(zip(released, today, strict=True)):
            yield from differences(*pair, tolerance, f"{path}[{index}]")
    elif not _is_same_value(released, today, tolerance):
        yield f"{path} was {released!r}, and is {today!r}"


def _is_same_value(released, today, tolerance):
    if {type(released), type(today)} <= {int, float}:
        return abs(released - today) <= tolerance
    return released == today and isinstance(released, bool) == isinstance(today, bool)
