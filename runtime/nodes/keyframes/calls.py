"""The keys of call tracks: which are due, and making the call."""

from copy import deepcopy
from typing import Any

from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.binding import call_fault, file_arguments
from diorama.runtime.nodes.keyframes.clips import TIME_EPSILON, Clip, Key
from diorama.runtime.scene.urls import resolve_url


def calls_between(clip: Clip, start: float, end: float, backwards: bool, with_start: bool) -> list[tuple[str, Key]]:
    """Returns the target and key of each call that is passed on the way, in the order of passing."""
    sign = -1 if backwards else 1
    first, last = sign * start + (-TIME_EPSILON if with_start else TIME_EPSILON), sign * end + TIME_EPSILON
    due = [(it.target, key) for it in clip.tracks if it.call for key in it.keys if first < sign * key.time <= last]
    return sorted(due, key=lambda it: sign * it[1].time)


def make_call(player: Node, path: str, key: Key) -> None:
    """Calls a key's handler. A target that has been freed, and a key that Problems reports, are skipped."""
    target = player.tree.find(path, player)
    if target and not target.is_template and not call_fault(target, key):
        with error_context(target, f"'{key.handler}' failed at {key.time:g} s in a clip of {player.path}"):
            target.call_handler(key.handler, _arguments(player, target, key))


def _arguments(player: Node, target: Node, key: Key) -> tuple[Any, ...]:
    """A handler can't tell which scene an argument was written in, so it gets a path that it can follow."""
    arguments = list(deepcopy(key.args))  # a script may change them, and they belong to the document
    for index, parameter in file_arguments(target, key):
        file = resolve_url(arguments[index], player.prop_layer_of("clips").scope.file.folder)
        if not parameter.starts_from_node:
            arguments[index] = file
        elif file and arguments[index]:
            arguments[index] = target.sources[0].scope.file.url_of(file)
    return tuple(arguments)
