"""Warns of linked levels and files that are not there. Only reaching one fails, so the scene itself still plays."""

import os
from collections.abc import Iterator
from pathlib import Path

from diorama.runtime.nodes.core.custom_values import custom_entries
from diorama.runtime.nodes.core.linked_files import has_linked_files, scope_of_link
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.binding import file_arguments
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, file_values
from diorama.runtime.scene.fields.references import FileKind, LinkedFile
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.scene.urls import resolve_url, why_unresolved
from diorama.runtime.tree.connections.declared import Connection

_ANY_FILE = LinkedFile("", "")


def missing_files_of_node(node: Node) -> Iterator[Diagnostic]:
    if isinstance(node, AnimationPlayer):
        yield from _missing_files_of_calls(node)
    if not has_linked_files(node):
        return
    for owner, at in ((node, ("props",)), (node.behavior, ("script", "props"))):
        for name, field in owner.fields.items() if owner else ():
            if owner and isinstance(field, LinkedFile):
                folder = scope_of_link(owner, field).file.folder
                yield from _warn_if_missing(name, owner.get(name), field, folder, (*at, name))
    for address, url in file_values(custom_entries(node), ("props", CUSTOM_PROPERTIES)):
        yield from _warn_if_missing(format_address(address), url, _ANY_FILE, node.tree.scope.file.folder, address)


def missing_files_of_connection(connection: Connection) -> Iterator[Diagnostic]:
    at = ("connections", connection.position_in_list)
    for index, (field, value) in enumerate(zip(connection.parameters, connection.declared["args"], strict=False)):
        if isinstance(field, LinkedFile):
            label = format_address((*at, "args", index))
            yield from _warn_if_missing(label, value, field, connection.folder_for(field), at)


def _missing_files_of_calls(player: AnimationPlayer) -> Iterator[Diagnostic]:
    for name, clip in player.parsed_clips.items():
        for number, track in enumerate(clip.tracks):
            if not track.call or not (target := player.tree.find(track.target, player)):
                continue
            folder = player.prop_layer_of("clips").scope.file.folder
            for key in track.keys:
                for index, field in file_arguments(target, key):
                    at = ("props", "clips", name, "tracks", number, "keys", key.index, "args", index)
                    yield from _warn_if_missing(format_address(at), key.args[index], field, folder, at)


def _warn_if_missing(label: str, url: object, field: LinkedFile, folder: Path, at: Address) -> Iterator[Diagnostic]:
    if not url or not isinstance(url, str) or ((path := resolve_url(url, folder)) and is_file(path)):
        return
    code = "missing-scene" if field.file_kind is FileKind.LEVEL else "missing-file"
    hint = did_you_mean(path.name, _names_in(path.parent), cutoff=0.85) if path else f" {why_unresolved(url)}"
    yield Diagnostic("warning", code, f"'{label}' is '{url}', which is no local file.{hint}", at)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(it.name for it in os.scandir(folder) if it.is_file())
    except OSError:
        return []
