"""Finds text in scripts' props that is the name of a file, although no declaration that Diorama can read says so."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.source import SceneScope, props_key
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import Address, format_address, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import Problem
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import INNER_OVERRIDES, resolve_url
from diorama.runtime.tree.connections.declared import resolve_connection
from diorama.runtime.tree.files.finder import distinct_scopes
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.reserved_names import is_reserved_class_name

_Place = tuple[Node, str, SceneScope, Json, Address]  # a node, its script's class, and where the JSON holds the values


def undeclared_file_warnings(
    tree: SceneTree,
    uses: list[FileUse],
    consequence: str,
    is_affected: Callable[[str, SceneFile], bool] = lambda text, holder: True,
) -> list[Problem]:
    """Warns of each value for a script that names a file and is not among `uses`.

    `consequence` says what becomes of such a file, as in "it is not in the bundle".
    """
    declared = {(use.written_in.path, use.url) for use in uses}
    scripts = tree.builder.project.script_folder

    @cache
    def names_file(text: str, folder: Path) -> bool:
        return (path := resolve_url(text, folder)) is not None and is_file(path)

    warnings: dict[tuple[Path, str], Problem] = {}
    for node, class_name, scope, holder, at in _places_for_scripts(tree):
        for address, text in _texts_in(value_at(holder, at), at):
            key = (scope.file.path, text)
            if key in declared or key in warnings or not names_file(text, scope.file.folder):
                continue
            if not is_affected(text, scope.file):
                continue
            if class_name in scripts.behaviors or class_name in scripts.types:
                cause = f"{class_name} does not declare it as a FilePath or a ScenePath"
            else:
                cause = f"'{class_name}' is not trusted or not loaded, so its declarations are unknown"
            message = f"'{format_address(address)}' names the file '{text}', and {consequence}: {cause}."
            warnings[key] = Problem(str(scope.file.path), "warning", node.path, "undeclared-file", message)
    return list(warnings.values())


def files_named_for_unknown_scripts(tree: SceneTree) -> Iterator[Path]:
    """Yields each file that is named by a value for a script that is not loaded, which may declare it as a file."""
    scripts = tree.builder.project.script_folder
    texts = {
        (text, scope.file.folder)
        for _, class_name, scope, holder, at in _places_for_scripts(tree)
        if class_name not in scripts.behaviors and class_name not in scripts.types
        for _, text in _texts_in(value_at(holder, at), at)
    }
    yield from (path for text, folder in texts if (path := resolve_url(text, folder)) and is_file(path))


def _places_for_scripts(tree: SceneTree) -> Iterator[_Place]:
    for node in tree.root.walk():
        if _has_script_behavior(node):
            yield from ((node, node.script, it.scope, it.raw, ("script", "props")) for it in node.sources)
        if _has_script_type(node, tree):
            yield from ((node, node.type_name, it.scope, it.raw, (props_key(it.raw),)) for it in node.sources)
            for patch in node.override_sources:
                path = patch.raw["at"][1]
                yield node, node.type_name, patch.scope, {INNER_OVERRIDES: {path: patch.props}}, patch.raw["at"]
    for scope in distinct_scopes(tree):
        for number, declared in enumerate(scope.settings["connections"]):
            if declared["args"] and (connection := resolve_connection(scope, number)):
                at = ("connections", number, "args")
                for node in connection.audience()[:1]:
                    if _has_script_behavior(node):
                        yield node, node.script, scope, scope.file.data, at
                    elif _has_script_type(node, tree):
                        yield node, node.type_name, scope, scope.file.data, at


def _has_script_behavior(node: Node) -> bool:
    return bool(node.script) and not (node.behavior and is_reserved_class_name(node.script))


def _has_script_type(node: Node, tree: SceneTree) -> bool:
    return isinstance(node, PlaceholderNode) or node.type_name in tree.builder.project.script_folder.types


def _texts_in(value: Json, at: Address) -> Iterator[tuple[Address, str]]:
    if isinstance(value, str):
        yield at, value
    elif isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts_in(entry, (*at, key))
