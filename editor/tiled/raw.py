"""What the parts of an import share: writing nodes, and noting what is left out."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from runtime.export.asset_table import numbered
from runtime.scene.addresses import MISSING, as_json
from runtime.scene.jsontext import Json
from runtime.scene.problems import and_more

_MOST_NAMED = 4


class LeftOut:
    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = defaultdict(dict)

    def note(self, what: str, name: str, applies: object = True) -> None:
        if applies:
            self._names[what][name] = None

    def lines(self) -> list[str]:
        return [
            f"{what}: {', '.join(list(names)[:_MOST_NAMED])}" + and_more(len(names) - _MOST_NAMED)
            for what, names in self._names.items()
        ]


def raw_node(name: str, kind: str, children: Sequence[Json] = (), /, **props: Json) -> Json:
    """A prop that is MISSING is not written. The children get names of their own."""
    taken: set[str] = set()
    for child in children:
        child["name"] = numbered(child["name"], taken)
        taken.add(child["name"])
    written = as_json({key: value for key, value in props.items() if value is not MISSING}, 4)
    raw = {"name": re.sub(r"[^\w -]+", "_", name).strip() or kind, "type": kind, "uid": ""}
    return raw | ({"props": written} if written else {}) | ({"children": list(children)} if children else {})


def unless(plain: Json, value: Json) -> Json:
    return MISSING if np.all(np.equal(value, plain)) else np.asarray(value).tolist()
