"""Converts audio players."""

import math

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.level.data import LevelNode, is_embedded

_SILENT_DB = -80.0
_PIXELS_PER_METRE = 100
_ATTENUATION_DISABLED = 3  # which leaves the linear fade to `max_distance`


def convert_audio_player(node: LevelNode, context: Context) -> GodotNode:
    props = node["props"]
    converted = GodotNode(context.typed("AudioStreamPlayer") if props["spatial"] else "AudioStreamPlayer")
    file = props["src"] if is_embedded(props["src"]) else node.get("files", {}).get(props["src"])
    stream = context.files.sound(file) if file else None
    if not props["src"]:
        stream = context.files.built_in_sound(props["preset"])
    elif not stream:
        context.warn(node, "AudioPlayer's 'src' is left out, since its file can't be read.")
    decibels = max(round(20 * math.log10(props["volume"]), 2), _SILENT_DB) if props["volume"] else _SILENT_DB
    converted.set("stream", stream, None)
    converted.set("volume_db", decibels, 0.0)
    converted.set("pitch_scale", props["pitch"], 1.0)
    converted.set("autoplay", props["autoplay"] and not node["isTemplate"], False)
    if props["loop"] and stream and stream.properties["path"].endswith(".wav"):
        converted.replays = True  # a WAV file loops only by its import settings, which are the project's to keep
    elif props["loop"] and stream:
        converted.set("parameters/looping", True, False)
    if props["spatial"] and context.dimension == 2:
        converted.set("max_distance", props["maxDistance"] * _PIXELS_PER_METRE, 2000.0)
        context.warn_if_changed(node, ("refDistance", "rolloff"), "is left out, since Godot fades 2D sounds evenly")
    elif props["spatial"]:
        converted.set("attenuation_model", _ATTENUATION_DISABLED if props["rolloff"] == "linear" else 0, 0)
        converted.set("unit_size", props["refDistance"], 10.0)
        converted.set("max_db", decibels, 3.0)
        converted.set("max_distance", props["maxDistance"], 0.0)
    return converted
