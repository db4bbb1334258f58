"""A scene as its file holds it: raw JSON, with nothing added and nothing dropped."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from diorama.runtime.scene.files import follow_link, parse_json_file, read_file, write_atomically
from diorama.runtime.scene.json_text import MAX_CONTAINERS, Json, TextStyle, serialize
from diorama.runtime.scene.problems import Problem, SceneError, excerpt
from diorama.runtime.scene.urls import url_of

FORMAT = 1
SUFFIX = ".scene.json"
MAX_NODES = 200_000


class TooManyNodesError(SceneError):
    """One file has more than `MAX_NODES`, even without its prefabs."""


@dataclass
class SceneFile:
    """The data of a scene file. Relative URLs start from the folder of `path`, and problems name that path."""

    data: Json
    path: Path
    style: TextStyle = field(default_factory=TextStyle)
    content: bytes | None = field(default=None, repr=False, compare=False)  # as last read or saved, without edits

    @classmethod
    def read(cls, path: Path) -> "SceneFile":
        """Reads a scene. Only a file with no usable node tree is refused: other faults are reported in the open scene.

        Its `path` is the real file's, even if it is read through a link.
        """
        path = follow_link(path)
        content = read_file(path)
        if _has_too_many_nodes(content):
            raise TooManyNodesError.in_file(path, "too-large", f"The scene has more than {MAX_NODES:,} nodes.")
        scene = cls.checked(*parse_json_file(content, path), path)
        scene.content = content
        return scene

    @classmethod
    def checked(cls, data: Json, style: TextStyle, path: Path) -> "SceneFile":
        if not isinstance(data, dict) or not isinstance(data.get("root"), dict):
            raise SceneError.in_file(path, "not-a-scene", "This is not a scene: it has no 'root' node.")
        version = data.get("format")
        if isinstance(version, int | float) and version > FORMAT:
            message = f"The scene has format {excerpt(version)}, and this Diorama reads format {FORMAT}."
            raise SceneError.in_file(path, "newer-format", message)
        _require_nodes(data["root"], "/root", path)
        return cls(data, path, style)

    @property
    def folder(self) -> Path:
        return self.path.parent

    def url_of(self, file: Path) -> str:
        return url_of(file.resolve(), self.folder)

    def write(self) -> bytes:
        """Writes the file, and returns its content."""
        content = serialize(self.data, self.style)
        write_atomically(self.path, content)
        return content


def scene_stem(file_name: str) -> str:
    """Returns the name of a scene's file without `.scene.json` or `.json`."""
    return file_name.removesuffix(SUFFIX).removesuffix(".json")


def raw_nodes(node: Json) -> Iterator[Json]:
    """Yields a raw node and its descendants, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.get("children", ())))


def _has_too_many_nodes(content: bytes) -> bool:
    """Counts them in plain JSON, which is many times quicker to read than JSON that remembers its layout."""
    objects = content.count(b"{")
    objects_in_lists = objects - content.count(b'":{') - content.count(b'": {')  # or more, but never fewer
    if objects_in_lists <= MAX_NODES or objects + content.count(b"[") > MAX_CONTAINERS:
        return False
    try:
        count, level = 0, [json.loads(content)["root"]]
        while level and (count := count + len(level)) <= MAX_NODES:
            level = [child for node in level for child in node.get("children", ())]
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return False  # the full reading names the fault
    return count > MAX_NODES


def _require_nodes(node: Json, node_path: str, file: Path) -> None:
    children = node.get("children", [])
    if not isinstance(children, list) or not all(isinstance(child, dict) for child in children):
        message = f"'children' must be a list of nodes, not {excerpt(children)}."
        raise SceneError([Problem(str(file), "error", node_path, "bad-children", message)])
    for child in children:
        if "children" in child:
            _require_nodes(child, f"{node_path}/{child.get('name')}", file)
