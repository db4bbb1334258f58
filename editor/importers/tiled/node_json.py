"""Helpers for the Tiled importer: building node JSON, and listing the features that were skipped."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from diorama.runtime.export.scene_json.asset_table import unique_name
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import and_more

_MAX_LISTED_NAMES = 4


class SkippedFeatures:
    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, what: str, name: str, applies: object = True) -> None:
        if applies:
            self._names[what][name] = None

    def lines(self) -> list[str]:
        return [
            f"{what}: {', '.join(list(names)[:_MAX_LISTED_NAMES])}" + and_more(len(names) - _MAX_LISTED_NAMES)
            for what, names in self._names.items()
        ]


def raw_node(name: str, type_name: str, children: Sequence[Json] = (), /, **props: Json) -> Json:
    """Returns a node's JSON. A prop that is MISSING is left out, and the children get unique names."""
    taken: set[str] = set()
    for child in children:
        child["name"] = unique_name(child["name"], taken)
        taken.add(child["name"])
    written = as_json({key: value for key, value in props.items() if value is not MISSING}, 4)
    raw: Json = {"name": re.sub(r"[^\w -]+", "_", name).strip() or type_name, "type": type_name, "uid": ""}
    if written:
        raw["props"] = written
    if children:
        raw["children"] = list(children)
    return raw


def omit_default(default: Json, value: Json) -> Json:
    return MISSING if np.all(np.equal(value, default)) else np.asarray(value).tolist()
