"""A scene with a keyframed door, for the tests of the Animation panel."""

from tests.support.scenes import node
from tests.support.tools import visible_box


def track(target, name, *keys, **more):
    return {"target": target, "property": name, **more, "keys": [{"time": at, "value": value} for at, value in keys]}


def door_scene(space, *others, **header):
    """The door rises from 1 m to 3 m in the clip Open. The crate has no track."""
    rise = track("../Door", "position", (0, space.vector(0, 1)), (1, space.vector(0, 3)))
    return space.scene(
        visible_box(space, "Door", (0, 1), (1, 2)),
        visible_box(space, "Crate", (3, 1), (1, 1)),
        node("Player", "AnimationPlayer", clips={"Open": {"length": 1, "tracks": [rise]}}),
        *others,
        **header,
    )


def keys_of(clip_editor, number=0):
    return [(key.time, key.value) for key in clip_editor.tracks[number].keys]


def times_of(clip_editor, number=0):
    return [key.time for key in clip_editor.tracks[number].keys]
