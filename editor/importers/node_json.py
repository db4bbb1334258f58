"""Builds the JSON of imported nodes."""

from collections.abc import Iterable, Sequence

import numpy as np

from diorama.editor.importers.names import node_name
from diorama.editor.operations.names import UniqueNames
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json

_DECIMALS = 4


def raw_node(name: str, type_name: str, children: Sequence[Json] = (), /, **props: Json) -> Json:
    """Returns a node with a legal name. A prop that is MISSING is left out, and the children get unique names."""
    return _with_contents({"name": node_name(name, type_name), "type": type_name}, "props", props, children)


def raw_instance(name: str, prefab_url: str, children: Sequence[Json] = (), /, **overrides: Json) -> Json:
    """Like `raw_node`, for an instance of a prefab."""
    return _with_contents({"name": node_name(name), "instance": prefab_url}, "overrides", overrides, children)


def make_names_unique(siblings: Iterable[Json]) -> None:
    names = UniqueNames()
    for raw in siblings:
        raw["name"] = names.take(raw["name"])


def omit_default(default: Json, value: Json) -> Json:
    return MISSING if np.all(np.equal(value, default)) else np.asarray(value).tolist()


def _with_contents(raw: Json, key: str, props: dict[str, Json], children: Sequence[Json]) -> Json:
    # Computed numbers are rounded, but custom properties hold the user's own.
    written = {
        name: as_json(value, None if name == "customProperties" else _DECIMALS)
        for name, value in props.items()
        if value is not MISSING
    }
    if written:
        raw[key] = written
    if children:
        make_names_unique(children)
        raw["children"] = list(children)
    return raw
