"""Edits the animations of an AnimatedSprite2D. Each edit is one undo step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from diorama.editor.document.property_layers import cleared_value, inherited_value, stored_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.names import UniqueNames
from diorama.editor.operations.skins import controllers_animating
from diorama.runtime.nodes.animation.animated_skin import FALLBACK_ANIMATIONS
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.tiles.animated_sprite import ANIMATION, AnimatedSprite2D
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.connection_fields import is_broadcast
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

MAX_STEPS = 1000  # a longer animation plays, but its frames can't be listed or changed here
USUAL_NAMES = ("idle", "walk", "run", "jump", "fall", "climb", "wallSlide")

_ADDRESS = ("props", "animations")
_FRAME_KEYS = ("from", "to", "frames", "durations")
_NAMES_PLAYED_BY_STATE = {name for names in FALLBACK_ANIMATIONS.values() for name in names}


class Step(NamedTuple):
    """One place in an animation."""

    frame: int
    duration: float = 1.0  # as a multiple of 1 / fps


def still_sprites(nodes: Sequence[Node]) -> list[Node]:
    """Returns the one selected node if `make_animated` can convert it."""
    return [it for it in nodes if len(nodes) == 1 and type(it) is Sprite2D and not it.belongs_to_prefab_instance]


def make_animated(edited_scene: EditedScene, sprite: Node) -> None:
    """Turns a Sprite2D into an AnimatedSprite2D with the same props, and selects that."""
    with edited_scene.document.begin(f"Animate {sprite.name}") as transaction:
        transaction.set(sprite.key.handle, ("type",), AnimatedSprite2D.__name__)
    edited_scene.selection.set([edited_scene.node(sprite.key.handle)])


class AnimationEdits:
    """Changing one of an Aseprite file's tags gives the sprite a copy, which plays in the tag's place."""

    def __init__(self, edited_scene: EditedScene, sprite: AnimatedSprite2D) -> None:
        self.edited_scene = edited_scene
        self.sprite = sprite
        self._merge_keys: dict[object, object] = {}

    def is_own(self, name: str) -> bool:
        return name in self.sprite.get("animations")

    def is_too_long(self, name: str) -> bool:
        return len(self.sprite.clips[name].frames) > MAX_STEPS

    def steps(self, name: str) -> list[Step]:
        """Returns none for an animation that is too long, or whose frames are still to be picked."""
        clip = self.sprite.clips[name]
        if self.is_too_long(name) or not any(key in self._entry(name) for key in _FRAME_KEYS):
            return []
        return [Step(frame, clip.duration_of(place)) for place, frame in enumerate(clip.frames)]

    def add(self, name: str, copy_of: str | None = None) -> str:
        """Returns its name, which gets a number if it is taken. A sprite's first animation becomes its autoplay."""
        name = UniqueNames(self.sprite.clips).take(name)
        with self._begin("Add Animation") as transaction:
            if not self.sprite.clips:
                _write_prop(transaction, self.sprite, "autoplay", name)
            self._write(transaction, self._entries() | {name: {} if copy_of is None else self._entry(copy_of)})
        return name

    def remove(self, name: str) -> None:
        """Removing a changed tag brings back the tag."""
        with self._begin("Remove Animation") as transaction:
            self._write(transaction, {key: entry for key, entry in self._entries().items() if key != name})
            if self.sprite.autoplay == name and name not in self.sprite.tag_clips:
                _write_prop(transaction, self.sprite, "autoplay", "")

    def rename(self, old: str, new: str) -> None:
        """Also changes the autoplay, the controllers and the connections that play it. Raises EditError."""
        if old == new:
            return
        if old in self.sprite.tag_clips:
            raise EditError(f"{excerpt(old)} is a tag of the Aseprite file. Rename it there, or duplicate it here.")
        if not new or new in self.sprite.clips:
            raise EditError(f"The name {excerpt(new)} is taken." if new else "An animation needs a name.")
        with self._begin("Rename Animation") as transaction:
            for controller in controllers_animating(self.sprite):
                _follow_in_controller(transaction, controller, old, new)
            for number, connection in enumerate(self.edited_scene.tree.settings["connections"]):
                plays_it = connection["handler"] == "play" and list(connection["args"][:1]) == [old]
                if (
                    plays_it
                    and not is_broadcast(connection)
                    and self.edited_scene.tree.find(connection["to"]) is self.sprite
                ):
                    write_value(transaction, None, ("connections", number, "args", 0), new)
            if self.sprite.autoplay == old:
                _write_prop(transaction, self.sprite, "autoplay", new)
            self._write(transaction, {new if key == old else key: entry for key, entry in self._entries().items()})

    def set_steps(self, name: str, steps: Sequence[Step], merges_with: object = None) -> None:
        """Edits that follow each other with the same `merges_with` are one undo step. Raises EditError."""
        if len(steps) > MAX_STEPS or self.is_too_long(name):
            raise EditError(f"Only an animation of up to {MAX_STEPS:,} frames can be changed here.")
        others = {key: value for key, value in self._entry(name).items() if key not in _FRAME_KEYS}
        with self._begin("Change Frames", merges_with) as transaction:
            self._write(transaction, self._entries() | {name: _frames_json(steps) | others})

    def set_option(self, name: str, option: str, value: float | bool) -> None:
        """Sets an animation's `fps` or `loop`."""
        with self._begin("Change Animation", (name, option) if option == "fps" else None) as transaction:
            self._write(transaction, self._entries() | {name: self._entry(name) | {option: as_json(value)}})

    def set_autoplay(self, name: str) -> None:
        with self._begin("Change Autoplay") as transaction:
            _write_prop(transaction, self.sprite, "autoplay", name)

    def set_frame_size(self, width: int, height: int) -> None:
        with self._begin("Change Frame Size", "size") as transaction:
            _write_prop(transaction, self.sprite, "frameWidth", width)
            _write_prop(transaction, self.sprite, "frameHeight", height)

    @contextmanager
    def _begin(self, label: str, merges_with: object = None) -> Iterator[Transaction]:
        with self.edited_scene.document.begin(label) as transaction:
            if merges_with is not None:
                transaction.merge_key = self._merge_keys.setdefault(merges_with, object())
            yield transaction

    def _entries(self) -> dict[str, Json]:
        """Returns the animations as the scene or its prefab has written them, with any keys that are only kept."""
        layers = stored_value(self.edited_scene.tree, self.sprite, _ADDRESS), inherited_value(self.sprite, _ADDRESS)
        return next((it for it in layers if isinstance(it, dict)), {})

    def _entry(self, name: str) -> dict[str, Json]:
        if self.is_own(name):
            return entry if isinstance(entry := self._entries().get(name), dict) else {}
        clip = self.sprite.clips[name]
        steps = [Step(frame, clip.duration_of(place)) for place, frame in enumerate(clip.frames)]
        return _frames_json(steps) | {
            "fps": as_json(ANIMATION.fields["fps"].coerce(clip.fps, ()), 4),
            "loop": clip.loop,
        }

    def _write(self, transaction: Transaction, entries: dict[str, Json]) -> None:
        write_value(transaction, self.sprite, _ADDRESS, entries)


def _frames_json(steps: Sequence[Step]) -> dict[str, Json]:
    """Frames that follow each other are written as `from` and `to`, which needs no extension."""
    if not steps:
        return {}
    frames, durations = [it.frame for it in steps], [as_json(float(it.duration), 4) for it in steps]
    first, last = frames[0], frames[-1]
    way = 1 if last >= first else -1
    is_run = abs(last - first) + 1 == len(frames) and frames == list(range(first, last + way, way))
    entry: dict[str, Json] = {"from": first, "to": last} if is_run else {"frames": frames}
    return entry | ({"durations": durations} if set(durations) != {1} else {})


def _write_prop(transaction: Transaction, node: Node, prop: str, value: Json) -> None:
    is_default = value == node.fields[prop].default
    write_value(transaction, node, ("props", prop), cleared_value(node, prop) if is_default else value)


def _follow_in_controller(transaction: Transaction, controller: CharacterController2D, old: str, new: str) -> None:
    """A state that played it by its name goes on playing it, unless the new name is that of another state."""
    chosen = controller.get("animations")
    states = [state for state, animation in chosen.items() if animation == old]
    if old in _NAMES_PLAYED_BY_STATE and new not in _NAMES_PLAYED_BY_STATE and not chosen.get(old):
        states.append(old)
    for state in states:
        is_needless = state == new and inherited_value(controller, (*_ADDRESS, state)) is MISSING
        write_value(transaction, controller, (*_ADDRESS, state), MISSING if is_needless else new)
