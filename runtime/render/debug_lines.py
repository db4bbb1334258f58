"""Debug lines for joints, wheels, contacts and velocities, as (n, 2, 3) arrays of segments in world space."""

import math

import numpy as np

from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array, cross, in_3d, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.joints import Joint, JointType
from diorama.runtime.physics.world import PhysicsWorld

NO_SEGMENTS = np.zeros((0, 2, 3))

_ARC_PIXELS = 30
_ARC_METRES = 0.45
_SPRING_COILS = 9
_CONTACT_PIXELS = 22
_VELOCITY_SECONDS = 0.25


def polyline(points: Array) -> Array:
    return wireframes.loop(points)[:-1]


class JointLines:
    """The debug lines of a joint that has both of its bodies.

    `pixels` is the radius of its arc on screen. By default the arc is small, and shrinks with distance.
    """

    def __init__(self, joint: Joint, view: View, pixels: float = 0) -> None:
        assert joint.bodies
        self.joint = joint
        self.bodies = joint.bodies
        self.anchors = joint.world_anchors()
        self.axis = joint.world_axes()[1]
        pixel = max(view.pixel_size(self.anchors[1]), 0)
        self.radius = pixels * pixel or min(_ARC_PIXELS * pixel, _ARC_METRES * joint.bodies[0].scene_units_per_metre)
        self._view = view

    def point_at(self, value: float) -> Array:
        """Returns the point for a hinge angle or a slider travel. An angle's lies toward the body at that angle."""
        if not self.joint.is_hinge:
            return self.anchors[1] + self.axis * value
        arm = self._arm()
        angle = math.radians(value)
        return self.anchors[1] + (arm * math.cos(angle) + cross(self.axis, arm) * math.sin(angle)) * self.radius

    def range_points(self) -> Array:
        """Returns the points of a hinge's arc, or the two ends of a slider's track."""
        joint = self.joint
        if not joint.is_hinge:
            return np.array(
                [self.point_at(it) for it in joint.limits or joint.travel + np.array([-2, 2]) * self.radius]
            )
        low, high = joint.limits or (0, 360)
        angles = np.radians(np.linspace(low, min(high, low + 360), 33))[:, None]
        arm = self._arm()
        return self.anchors[1] + (arm * np.cos(angles) + cross(self.axis, arm) * np.sin(angles)) * self.radius

    def segments(self) -> Array:
        joint, camera = self.joint, self._view.camera
        diamond = wireframes.loop(np.array([camera[:3, 0], camera[:3, 1], -camera[:3, 0], -camera[:3, 1]]))
        parts = [anchor + diamond * self.radius / 6 for anchor in self.anchors]
        parts.append(self.anchor_link())
        if joint.has_free_axis:
            points = self.range_points()
            parts.append(polyline(points))
            if joint.is_hinge:
                spokes = [self.point_at(joint.angle)]
                if joint.limits:
                    spokes += map(self.point_at, joint.limits)
                parts.append(np.array([[self.anchors[1], end] for end in spokes]))
            elif joint.limits:
                across = normalized(cross(self.axis, self._view.forward)) * self.radius / 4
                parts.append(np.stack([points - across, points + across], axis=1))
        if joint.is_hinge and joint.uses_axis:
            parts.append(polyline(self.anchors[1] + np.outer([-1, 1], self.axis) * self.radius))
        return np.concatenate(parts)

    def anchor_link(self) -> Array:
        """Returns the segments from one anchor to the other. A spring is drawn as a coil."""
        if self.joint.type != JointType.SPRING:
            return polyline(self.anchors)
        count = 2 * _SPRING_COILS + 2
        across = normalized(cross(self.anchors[1] - self.anchors[0], self._view.forward)) * self.radius / 5
        sides = np.concatenate([[0], (-1.0) ** np.arange(count - 2), [0]])
        return polyline(np.linspace(self.anchors[0], self.anchors[1], count) + np.outer(sides, across))

    def _arm(self) -> Array:
        """Returns the direction from the pivot toward the body's origin, at an angle of 0."""
        axis = self.joint.local_axis
        for outward in (-np.array(in_3d(self.joint.anchor)), *np.eye(3)):
            arm = outward - axis * (outward @ axis)
            if np.linalg.norm(arm) > 1e-3:
                break
        return rotations.rotate(self.bodies[1].rigid_pose[3:], normalized(arm))


def wheel_lines(vehicle: Vehicle3D) -> Array:
    """Returns each wheel's rim, at its current suspension length, and a line for its suspension."""
    chassis = vehicle.parent
    if not isinstance(chassis, Body):
        return NO_SEGMENTS
    parts = [NO_SEGMENTS]
    for index, wheel in enumerate(vehicle.wheels):
        state = vehicle.wheel(index)
        hub = np.subtract(wheel["position"], (0, state.suspension, 0))
        rotation = rotations.to_matrix(rotations.about_axis((0, 1, 0), state.steering + math.pi / 2))
        parts += [
            hub + wireframes.stadium(0).segments @ rotation.T * wheel["radius"],
            np.array([[wheel["position"], hub]]),
        ]
    return rotations.transform_points(chassis.rigid_matrix, np.concatenate(parts))


def contact_lines(found: Array, view: View) -> Array:
    """Returns a cross at each contact point, and a line along its normal."""
    points, normals = found[:, 0], found[:, 1]
    sizes = view.pixel_sizes(points).clip(0)[:, None]
    right, up = view.camera[:3, :2].T * 3
    ends = [(np.zeros(3), normals * _CONTACT_PIXELS), (-right - up, right + up), (right - up, up - right)]
    return np.concatenate([np.stack([points + start * sizes, points + end * sizes], axis=1) for start, end in ends])


def velocity_arrows(physics: PhysicsWorld, bodies: list[Body], matrices: Array, view: View) -> Array:
    """Returns an arrow from each body's centre to where it will be in a quarter of a second.

    `matrices` are those of the collider wireframes.
    """
    colliders = physics.colliders
    starts = matrices[[colliders.by_node[body].slot for body in bodies], :3, 3]
    motions = [motion[0] for body in bodies if (motion := physics.velocity_of(body))]
    spans = np.reshape(motions, (-1, 3)) * _VELOCITY_SECONDS
    tips, lengths = starts + spans, np.linalg.norm(spans, axis=1)
    back = -normalized(spans) * np.minimum(9 * view.pixel_sizes(tips).clip(0), lengths / 2)[:, None]
    aside = np.cross(back, view.forward) / 2
    arrows = np.array([[starts, tips], [tips, tips + back + aside], [tips, tips + back - aside]])
    return arrows.transpose(2, 0, 1, 3)[lengths > 2 * view.pixel_sizes(tips)].reshape(-1, 2, 3)
