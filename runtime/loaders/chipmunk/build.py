"""Adds a level's bodies and joints to a pymunk space."""

import copy
import math
from functools import partial

import pymunk

from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.level.data import Level
from diorama.runtime.loaders.bodies import SCENE_AXES, LevelBody, read_bodies
from diorama.runtime.loaders.chipmunk import contacts
from diorama.runtime.loaders.chipmunk.joints import make_constraints
from diorama.runtime.loaders.chipmunk.layers import shape_filters
from diorama.runtime.loaders.chipmunk.shapes import make_shapes
from diorama.runtime.loaders.joints import read_joints
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.physics.backend import BodyParams
from diorama.runtime.physics.chipmunk.backend import velocity_function
from diorama.runtime.physics.chipmunk.queries import set_body_pose
from diorama.runtime.physics.chipmunk.shapes import angle_of


def build_in_space(level: Level, space: pymunk.Space, left_out: LeftOut) -> dict[str, pymunk.Body]:
    bodies, _ = read_bodies(level, SCENE_AXES)
    joints = read_joints(level, bodies, SCENE_AXES)
    space.gravity = tuple(level["gravity"])
    contacts.add_handler(space)
    filters = shape_filters(bodies.values(), left_out)
    made = {path: _add_body(body, space, filters[body]) for path, body in bodies.items()}
    for path, body in bodies.items():
        if body.parent and body.is_carried:
            offset = compose(invert(body.parent.pose), body.pose).tolist()
            made[path].position_func = partial(_follow, made[body.parent.path], tuple(offset[:2]), angle_of(offset))
    for joint in joints:
        second = made[joint.second.path] if joint.second else space.static_body
        space.add(*make_constraints(joint, made[joint.first.path], second, space.iterations))
    return made


def _add_body(body: LevelBody, space: pymunk.Space, shape_filter: pymunk.ShapeFilter) -> pymunk.Body:
    if body.is_dynamic:
        made = pymunk.Body()
    elif body.data["kind"] == "static" and not body.is_carried:
        made = pymunk.Body(body_type=pymunk.Body.STATIC)
    else:  # an area is kinematic, since a static sensor never notices another static shape
        made = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    made.custom_properties = copy.deepcopy(body.custom_properties)
    set_body_pose(made, body.pose.tolist())
    shapes = make_shapes(body, made)
    for shape in shapes:
        shape.sensor = not body.is_solid
        contacts.set_surface(shape, body)
        shape.filter = shape_filter
    if body.is_dynamic:
        density = body.data["mass"] / sum(shape.area for shape in shapes)
        for shape in shapes:
            shape.density = density  # from which pymunk works out the moment and the centre of gravity
    space.add(made, *shapes)
    if body.is_dynamic:
        _set_motion(body, made)
    return made


def _set_motion(body: LevelBody, made: pymunk.Body) -> None:
    data = body.data
    made.velocity = tuple(data["linearVelocity"])
    if data["fixedRotation"]:
        made.moment = math.inf
    else:
        made.angular_velocity = data["angularVelocity"]
    made.velocity_func = velocity_function(
        BodyParams(
            gravity_scale=data["gravityScale"],
            linear_damping=data["linearDamping"],
            angular_damping=data["angularDamping"],
        )
    )


def _follow(parent: pymunk.Body, offset: tuple[float, float], angle: float, body: pymunk.Body, dt: float) -> None:
    body.angle = parent.angle + angle
    body.position = parent.local_to_world(offset)
    body.velocity = parent.velocity_at_local_point(offset)
    body.angular_velocity = parent.angular_velocity
