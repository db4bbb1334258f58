"""What to call a handler's parameter, and which names a node offers for it."""

from typing import Any

from diorama.runtime.behaviors.combat.prefab_shelf import PrefabShelf
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.clip_fields import PlayerClipName
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.references import ClipName

_MAX_LABEL_LENGTH = 22


def parameter_label(parameter: Field[Any]) -> str:
    """Returns a short name from a parameter's help, as parameters have none of their own: "The clip." gives "clip"."""
    words = parameter.help.split(".")[0].split(",")[0].strip()
    words = (words[:1].lower() + words[1:]).removeprefix("the ")
    return words if 0 < len(words) <= _MAX_LABEL_LENGTH else "value"


def names_for(parameter: Field[Any], receiver: Node | None) -> list[str] | None:
    """Returns the clips or templates that a parameter can name on this receiver, or None if it names no such thing."""
    if isinstance(receiver, AnimationPlayer) and isinstance(parameter, PlayerClipName):
        return list(receiver.get("clips"))
    if isinstance(receiver, ModelInstance3D) and isinstance(parameter, ClipName):
        return list(receiver.animator.model.clips) if receiver.animator else []
    if isinstance(receiver, AnimatedSprite2D) and parameter in AnimatedSprite2D.handlers["play"].parameters:
        return list(receiver.clips)
    if (
        receiver
        and parameter in PrefabShelf.handlers["make"].parameters
        and (shelf := PrefabShelf.find_on_node(receiver))
    ):
        return [template.name for template in shelf.templates()]
    return None
