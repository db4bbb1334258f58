"""Writes docs/api.md from signatures and docstrings: `python -m tests.support.api_reference`.

A member that is listed here is public, and must keep working in every later release.
"""

import inspect
import re
from pathlib import Path

import diorama
from diorama import plugins
from diorama.runtime.input.input_map import InputMap
from diorama.runtime.input.state import PointerState
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.fields.field import Field

PAGE = Path(__file__).parents[2] / "docs" / "api.md"

_INTRODUCTION = """# Python API

`make reference` writes this page from the code. Everything on it keeps working in later releases, and anything else
that you can reach from Python may change. [Python scripts](scripting.md) and [Plug-ins](plugins.md) show it in use.

A `Vec` is a tuple of two numbers in a 2D scene, and of three in a 3D one. An `Array` is a NumPy array."""

_FIELD_INTRODUCTION = """A field declares a prop or a handler's parameter. Each takes the `unit` and the `group` that
the inspector shows. The numeric ones also take `minimum`, `maximum` and `step`."""

_TYPE_INTRODUCTION = """Each type has its [props](reference.md) as attributes, and all the members of the type that it
extends."""

_SPATIAL = "world_position world_rotation set_world_position set_world_rotation world_direction"
_CHARACTER = "is_on_floor is_on_wall is_on_ceiling"

# The public methods and properties of each class. A node type's handlers are public too.
_MEMBERS = {
    diorama.Behavior: "ready fixed_update update apply restored guide marks find emit",
    diorama.Node: "path ready fixed_update update apply guide emit connect disconnect get set",
    diorama.Node2D: _SPATIAL,
    diorama.Node3D: _SPATIAL,
    diorama.Area2D: "overlapping",
    diorama.Area3D: "overlapping",
    diorama.CharacterBody2D: _CHARACTER,
    diorama.CharacterBody3D: _CHARACTER,
    diorama.TileMap2D: "cell_at tile_at has_tag_at",
    diorama.Game: "camera view find in_group spawn clone change_scene tick close",
    diorama.CameraView: "size position forward right to_screen to_world ray is_on_screen",
    InputMap: "is_pressed just_pressed just_released amount vector press_action release_action set_action_vector flush",
    PhysicsWorld: "cast_ray cast_sphere",
}

# Plain attributes, which have no docstring to read.
_ATTRIBUTES = {
    diorama.Behavior: {
        "node: Node": "The node that it is on.",
        "enabled: bool": "When off, `fixed_update`, `update` and `marks` are not called.",
        "signals: tuple[str, ...]": "The names of the signals that it may emit.",
        "readable: tuple[str, ...]": "The attributes that the inspector, the plots and `diorama run` show.",
        "saved: tuple[str, ...]": "The attributes that a saved game holds, as JSON.",
    },
    diorama.Node: {
        "name: str": "Its name, which is unique among its siblings.",
        "parent: Node | None": "Its parent. The root has none.",
        "children: list[Node]": "Its children, in order.",
        "groups: tuple[str, ...]": "The groups that it is in.",
        "behavior: Behavior | None": "Its behaviour, if it has one.",
    },
    diorama.Game: {
        "dt: float": "The length of a step, which is 1/60 s.",
        "ticks: int": "How many steps have run.",
        "random: random.Random": "The random numbers that a tape repeats.",
        "stored: dict[str, Json]": "The player's saves and settings. Replace a value rather than changing it.",
        "input": "The player's [input](#gameinput).",
        "physics": "The [physics world](#gamephysics).",
    },
    InputMap: {"pointer": "The [mouse or finger](#gameinputpointer)."},
    PointerState: {
        "place: tuple[float, float] | None": "Its pixel, or None while it is outside the window.",
        "held: set[int]": "The buttons that are down. 0 is the left one, 1 the middle and 2 the right.",
        "wheel: float": "How many notches the wheel has turned in this step.",
    },
    diorama.RayHit: {
        "node: Node": "The body that was hit.",
        "point: Array": "Where it was hit. It has three numbers, in 2D too.",
        "normal: Array": "The surface's normal there.",
        "distance: float": "How far the ray went.",
    },
    diorama.Tile: {
        "number: int": "Its number in the tile set, counted from 0.",
        "collision: str": '"solid", "oneWay" or "none".',
        "tags: tuple[str, ...]": "Its tags.",
        "custom_properties: Mapping[str, Any]": "The values of its custom properties, by name.",
    },
    diorama.Problem: {
        "file: str": "The file that has the problem.",
        "severity: str": '"error" or "warning".',
        "path: str": "The node's path, or nothing for the file as a whole.",
        "code: str": "A short name for the kind of problem.",
        "message: str": "What is wrong.",
    },
    diorama.SceneError: {"problems: list[Problem]": "What is wrong."},
}
_REACHED_FROM_GAME = {InputMap: "game.input", PointerState: "game.input.pointer", PhysicsWorld: "game.physics"}


def page():
    exported = [getattr(diorama, name) for name in diorama.__all__]
    functions = [it for it in exported if inspect.isfunction(it)]
    fields = [it for it in exported if inspect.isclass(it) and issubclass(it, Field)]
    classes = [diorama.Behavior, diorama.Game, *_REACHED_FROM_GAME]
    classes += [it for it in exported if it not in (*functions, *fields, *BUILT_IN_TYPES, *classes)]
    blocks = [_INTRODUCTION, "## Functions", _list(_function(it.__name__, it) for it in functions)]
    blocks += ["## Fields", _FIELD_INTRODUCTION, _list(map(_field, fields))]
    blocks += ["## Classes", *(block for it in classes for block in _class(it))]
    blocks += ["## Node types", _TYPE_INTRODUCTION, *(block for it in BUILT_IN_TYPES for block in _node_type(it))]
    blocks += ["## Plug-ins", "These are in `diorama.plugins`. The editor creates their instances."]
    blocks += [block for name in plugins.__all__ for block in _plugin_class(getattr(plugins, name))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _field(kind):
    signature, doc = _function(kind.__name__, kind)
    value_type = next((it.__args__[0] for base in kind.__mro__ for it in vars(base).get("__orig_bases__", ())), None)
    return signature.replace("default: T", f"default: {_type_name(value_type)}"), doc


def _class(kind):
    if kind in _REACHED_FROM_GAME:
        return [f"### {_REACHED_FROM_GAME[kind]}", _list(_members(kind))]
    return [f"### {kind.__name__}", _doc(kind), _list(_members(kind))]


def _plugin_class(kind):
    public = [name for name in vars(kind) if not name.startswith("_")]
    return [f"### {kind.__name__}", _doc(kind), _list(_members(kind, public))]


def _node_type(kind):
    base = next((it for it in kind.__mro__[1:] if it in BUILT_IN_TYPES), None)
    inherited = dir(base) if base else ()
    props = [f"`{it}`" for it in dir(kind) if it not in inherited and isinstance(getattr(kind, it), Field)]
    handlers = [it.method for it in kind.handlers.values() if it.method not in inherited]
    about = [_doc(kind), f"It extends [{base.__name__}](#{base.__name__.lower()})." if base else ""]
    about.append(f"Its own props are {', '.join(props)}." if props else "")
    return [f"### {kind.__name__}", " ".join(filter(None, about)), _list(_members(kind, handlers))]


def _members(kind, more=()):
    yield from _ATTRIBUTES.get(kind, {}).items()
    for name in (*_MEMBERS.get(kind, "").split(), *more):
        member = getattr(kind, name)
        if isinstance(member, property):
            yield f"{name}: {_type_name(inspect.signature(member.fget).return_annotation)}", _doc(member)
        else:
            yield _function(name, member)


def _function(name, function):
    signature = inspect.signature(function)
    parts = []
    for it in signature.parameters.values():
        if it.kind is it.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
            parts.append("*")
        if it.kind is it.VAR_KEYWORD:
            parts.append(f"**{it.name}")
        elif it.name not in ("self", "incanto"):
            annotation = "Game" if it.name == "game" else _type_name(it.annotation)
            default = "" if it.default is it.empty else f" = {it.default!r}"
            parts.append(f"{'*' if it.kind is it.VAR_POSITIONAL else ''}{it.name}: {annotation}{default}")
    returns = _type_name(signature.return_annotation)
    ending = "" if returns == "None" else f" -> {returns}"
    return f"{name}({', '.join(parts)}){ending}", _doc(function)


def _type_name(annotation):
    """Returns an annotation as a user would write it, whether or not its module postpones annotations."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"\b(?!pymunk\.)(?:\w+\.)+(?=\w)", "", text)
    text = re.sub(r"ndarray\[tuple\[(?:Any|int), \.\.\.\], dtype\[\w+\]\]|NDArray\[\w+\]", "Array", text)
    text = re.sub(r"^Optional\[(.*)\]$", r"\1 | None", text).replace("NoneType", "None")
    return re.sub(r"(?<!\.)\bBody\b", "Node", text).replace("tuple[float, ...]", "Vec").replace("~", "")


def _doc(thing):
    return " ".join((inspect.getdoc(thing) or "").split()).replace("<", "&lt;")


def _list(entries):
    return "\n".join(f"- `{signature}`<br>{doc}" for signature, doc in entries)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
