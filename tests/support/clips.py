"""Builds AnimationPlayer nodes and their clips as JSON."""

from tests.support.scenes import node


def track(target, name, *keys, offset=False):
    """Each key is a time, a value, and perhaps an easing."""
    keys = [dict(zip(("time", "value", "easing"), key, strict=False)) for key in keys]
    return {"target": target, "property": name, "keys": keys} | ({"offset": True} if offset else {})


def calls(target, *keys):
    """Each key is a time, a handler, and its arguments."""
    keys = [{"time": time, "handler": handler, "args": list(args)} for time, handler, *args in keys]
    return {"target": target, "call": True, "keys": keys}


def clip(*tracks, length=1.0, loop="none"):
    return {"length": length, "loop": loop, "tracks": list(tracks)}


def player(*tracks, length=1.0, loop="none", autoplay="Move", **props):
    """Returns a player named Anim, with the one clip Move."""
    clips = {"Move": clip(*tracks, length=length, loop=loop)}
    return node("Anim", "AnimationPlayer", clips=clips, autoplay=autoplay, **props)
