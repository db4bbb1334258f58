"""A scene as its file holds it: raw JSON, with nothing added and nothing dropped."""

import copy
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from runtime.scene.addresses import Address, value_at, with_value
from runtime.scene.files import read_json, write_atomically
from runtime.scene.jsontext import Json, TextStyle, serialize
from runtime.scene.problems import Problem, SceneError, excerpt

FORMAT = 1
SUFFIX = ".scene.json"

# Where a node can name a file directly, rather than through `assets`.
_FILES_IN_NODES: tuple[Address, ...] = (
    ("instance",),
    *((holder, prop) for holder in ("props", "overrides") for prop in ("model", "animation", "src", "texture")),
)


@dataclass
class SceneFile:
    """`path` is where the scene's relative paths start from, and what problems call it."""

    data: Json
    path: Path
    style: TextStyle = field(default_factory=TextStyle)

    @classmethod
    def read(cls, path: Path) -> "SceneFile":
        """Refuses only what has no tree to show. Every other fault is a problem in an open scene."""
        data, style = read_json(path)
        if not isinstance(data, dict) or not isinstance(data.get("root"), dict):
            raise SceneError.in_file(path, "not-a-scene", "This is not a scene: it has no 'root' node.")
        version = data.get("format")
        if isinstance(version, int | float) and version > FORMAT:
            message = f"The scene has format {excerpt(version)}, and this Diorama reads format {FORMAT}."
            raise SceneError.in_file(path, "newer-format", message)
        _require_nodes(data["root"], "/root", path)
        return cls(data, path, style)

    def write(self, destination: Path) -> None:
        """Relative paths are rewritten to lead to the same files from the destination."""
        data = _moved(self.data, self.path.parent.resolve(), destination.parent.resolve())
        write_atomically(destination, serialize(data, self.style))


def raw_nodes(node: Json) -> Iterator[Json]:
    """A raw node and its descendants, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.get("children", ())))


def is_remote(url: str) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", url) is not None


def _require_nodes(node: Json, node_path: str, file: Path) -> None:
    children = node.get("children", [])
    if not isinstance(children, list) or not all(isinstance(child, dict) for child in children):
        message = f"'children' must be a list of nodes, not {excerpt(children)}."
        raise SceneError([Problem(str(file), "error", node_path, "bad-children", message)])
    for child in children:
        if "children" in child:
            _require_nodes(child, f"{node_path}/{child.get('name')}", file)


def _moved(data: Json, old_folder: Path, new_folder: Path) -> Json:
    if old_folder == new_folder:
        return data
    data = copy.deepcopy(data)
    assets = data["assets"] if isinstance(data.get("assets"), dict) else {}
    places: list[tuple[Json, Address]] = [(data, ("assets", key, "url")) for key in assets]
    places += [(node, address) for node in raw_nodes(data["root"]) for address in _FILES_IN_NODES]
    for holder, address in places:
        url = value_at(holder, address)
        if isinstance(url, str) and _is_relative_file(url, in_prop=len(address) == 2):
            moved = Path(os.path.relpath(old_folder / url, new_folder)).as_posix()
            holder[address[0]] = with_value(holder[address[0]], address[1:], moved)
    return data


def _is_relative_file(url: str, in_prop: bool) -> bool:
    if not url or is_remote(url) or url.startswith("/") or Path(url).is_absolute():
        return False
    # In a prop, a bare word may be a clip's name.
    return not in_prop or (not url.startswith("$") and re.search(r"\.[a-zA-Z][a-zA-Z0-9]{2,3}$", url) is not None)
