"""Small physics bodies, and their readings."""

from tests.support.scenes import node

BALL = {"shape": "sphere", "radius": 0.3}


def velocity_of(space, body):
    return space.read(body.linear_velocity)


def floating(space, name="Ball", at=(0, 0), **props):
    return space.body(name, "RigidBody", at, space.ball(0.5), gravityScale=0, **props)


def thing_body(*children, kind="StaticBody3D", **props):
    return node("Thing", kind, *children, **props)


def shot(space, collider, speed, **props):
    return space.body(
        "Shot", "RigidBody", (0, 0), collider, gravityScale=0, linearVelocity=space.vector(speed, 0), **props
    )
