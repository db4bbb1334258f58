"""Helpers that build and observe the behaviours that make a game's rules."""

from tests.support.scenes import ACTIONS, advance, node


def script(name, /, **props):
    return {"name": name, "props": props}


def behavior_node(name, behavior, /, **props):
    """Returns a plain node whose only job is to hold a behaviour."""
    return node(name, "Node", script=script(behavior, **props))


def extra_behavior(behavior, /, **props):
    """Returns the child that gives its parent one more behaviour."""
    return node(behavior, "ExtraBehavior", script=script(behavior, **props))


def signal_connection(source, signal, target, handler, **keys):
    return {"from": source, "signal": signal, "to": target, "handler": handler, **keys}


def behavior(game, path):
    return game.tree.find(path).behavior


def record_signals(game, path, *signals):
    """Returns a list that records each of these signals as the node emits it. A node argument appears as its name."""
    emitted = []
    for signal in signals:
        game.tree.find(path).connect(
            signal, lambda *args, signal=signal: emitted.append((signal, *(getattr(it, "name", it) for it in args)))
        )
    return emitted


def point(space, x, y):
    return (*space.vector(x, y), 0)[:3]


def marker(space, name, at, *children, **keys):
    return node(name, f"Node{space.dimension}D", *children, position=space.vector(*at), **keys)


def kinematic_ball(space, name, at, *children, **keys):
    """Returns a small character body that stays where it is put."""
    return space.body(name, "CharacterBody", at, space.ball(0.25), *children, **keys)


def player(space, *children, x=0, **keys):
    """Returns a player that stands on the floor, and walks along x at 4 m/s."""
    shape = space.capsule(0.3, 1)
    keys = {"groups": ["player"]} | keys
    if space.dimension == 2:
        controller = node("Controller", "CharacterController2D", maxSpeed=400)
        return space.body("Player", "CharacterBody", (x, 0.81), shape, controller, *children, **keys)
    controller = node("Controller", "CharacterController3D")
    keys = {"fixedRotation": True, "friction": 0} | keys
    return space.body("Player", "RigidBody", (x, 0.81), shape, controller, *children, **keys)


def teleport(game, space, path, x, y):
    game.tree.find(path).position = tuple(space.vector(x, y))


def position_of(game, space, path):
    return space.read(game.tree.find(path).rigid_pose)


def area(space, name, at, radius, behavior, /, **props):
    return space.body(name, "Area", at, space.ball(radius), script=script(behavior, **props))


def body_with_health(space, name, at, groups=("enemy",), **health):
    return kinematic_ball(space, name, at, groups=list(groups), script=script("Health", **health))


def actions(*names):
    return ACTIONS | {name: {"type": "button", "keys": []} for name in names}


def tap(game, action):
    advance(game, 1, **{action: True})
    advance(game, 1, **{action: False})
