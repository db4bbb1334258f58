"""Finds the flat surfaces that a body is about to touch, and the pieces that those surfaces can stand in for."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.physics.backend import ContactPoint
from diorama.runtime.physics.bullet.seams.planes import (
    FLUSH_METRES,
    PARALLEL_COSINE,
    Face,
    face_planes,
    heights_over_shared_planes,
)
from diorama.runtime.physics.bullet.seams.supports import SETTLING_METRES, find_supports
from diorama.runtime.physics.bullet.seams.surface import MIN_TRAVEL_METRES, Move, Surface
from diorama.runtime.platforms.bullet_limits import MACOS_LIMITS

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

SEARCH_METRES = 1.0

_MIN_SLIDE_METRES = 2e-4  # in a step
_MAX_STEP_METRES = 2.0  # a faster body is left to continuous collision detection
_MAX_FACES = 3
_FEW_PIECES = 64
_SAME_SPEED = 0.01  # in m/s or rad/s
_MAX_RAYS = MACOS_LIMITS.rays
_OPEN_STEPS = 20  # how long a look should last, where the ground allows
_NEAR_METRES = 0.25
_LIFT_METRES = 0.005  # a shape that overlaps nothing gives true normals
_RAY_METRES = 0.005
_CRACK_METRES = 0.004  # a ray that finds a crack between pieces is tried again this far aside
_GRID = np.array([(u, v) for u in np.linspace(-1, 1, 5) for v in np.linspace(-1, 1, 5)])
_RING = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(8) * math.tau / 8])


class SurfaceFinder:
    def __init__(self, backend: BulletBackend) -> None:
        self.moving: set[int] = set()  # the pieces that have a velocity
        self._engine = backend
        self._planes: dict[int, Array] = {}
        self._cubes: dict[float, int] = {}

    def forget(self, piece: int) -> None:
        self._planes.pop(piece, None)

    def cube(self, half_size: float) -> int:
        if half_size not in self._cubes:
            self._cubes[half_size] = self._engine.shapes.acquire(shapes.Box((2 * half_size,) * 3))
        return self._cubes[half_size]

    def keep_open(self, surface: Surface, move: Move) -> bool:
        """Returns whether an open surface still holds, which takes one ray, and notes the piece that is under it."""
        if surface.open_centre is None or math.dist(move.end[:3], surface.open_centre) > surface.open_radius:
            return False
        (face,) = surface.faces
        piece = self._piece_at(face, move.end[:3], surface.pieces)
        if piece is not None:
            surface.faces = [face._replace(piece=piece)]
        return piece is not None

    def pieces_at(self, planes: Array, points: Array) -> Array:
        """Returns, for each plane and point, the body that has a surface in the plane under the point, or -1."""
        normals = planes[:, :3]
        under = points - normals * ((points * normals).sum(axis=1) - planes[:, 3])[:, None]
        starts, ends = (under + normals * _RAY_METRES).tolist(), (under - normals * _RAY_METRES).tolist()
        batches = (slice(first, first + _MAX_RAYS) for first in range(0, len(starts), _MAX_RAYS))
        hits = (hit for batch in batches for hit in self._engine.client.rayTestBatch(starts[batch], ends[batch]))
        return np.array([hit[0] if _is_in_plane(hit[2]) else -1 for hit in hits])

    def distances_from_seams(self, centres: Array, radii: Array) -> Array:
        """Returns how far each of many bodies can surely move before it meets a seam. In most levels that is far."""
        engine, reach = self._engine, float(radii.max()) + SEARCH_METRES
        near = engine.query_aabb((centres.min(axis=0) - reach).tolist(), (centres.max(axis=0) + reach).tolist())
        pieces = [it for it in near if not engine.is_dynamic(it) and engine.bodies[it].is_solid]
        if len(pieces) > _FEW_PIECES or any(engine.bodies[it].shape.is_concave for it in pieces):
            return np.zeros(len(centres))
        return np.minimum(self._heights_over_seams(pieces, centres, reach) - radii, SEARCH_METRES)

    def velocity_at(self, piece: int | None, point: Array) -> Array:
        """Returns the linear and angular velocity of a piece at a point, as two rows."""
        if piece is None or piece not in self.moving:
            return np.zeros((2, 3))
        linear, angular = self._engine.velocity(piece)
        return np.array([linear + cross(angular, point - self._engine.poses([piece])[0, :3]), angular])

    def relative_to_carrier(self, move: Move, dt: float) -> Move:
        """Returns a move as the piece under the body sees it, if that piece is moving."""
        if not self.moving:
            return move
        start = move.start[:3]
        end = start + normalized(self._engine.gravity) * (move.radius + _NEAR_METRES)
        hit = (
            self._engine.cast_ray(start, end, partial(self._is_ground_for, move.body)) if (end - start).any() else None
        )
        if hit is None or hit.body not in self.moving:
            return move
        shift = self.velocity_at(hit.body, start)[0] * dt
        return move._replace(end=move.end - np.pad(shift, (0, 4)), drift=move.drift - shift, carrier=hit.body)

    def find(self, move: Move, before: Surface) -> Surface:
        if move.length > _MAX_STEP_METRES:
            return Surface()
        reach = move.radius + move.length + 2 * MIN_TRAVEL_METRES
        around = self._pieces_around(move, move.end[:3], reach + SEARCH_METRES)
        records = self._engine.bodies
        meshes = [it for it in around if records[it].shape.is_concave]
        if not meshes:
            room = float(self._heights_over_seams(around, move.end[None, :3], reach + SEARCH_METRES)[0]) - reach
            if room > 0:
                return Surface(travel=room + MIN_TRAVEL_METRES)
        surface = self._flat_surface(move, before, around, reach)
        is_round = isinstance(records[move.body].shape, shapes.Capsule)
        if surface.faces or not meshes or is_round or move.carrier is not None:
            return surface
        if math.hypot(*move.drift) < SETTLING_METRES * (2 if before.supports else 1):
            return find_supports(self._engine, move, meshes)
        return Surface(travel=surface.travel, until_slower=SETTLING_METRES)

    def _flat_surface(self, move: Move, before: Surface, around: list[int], reach: float) -> Surface:
        normals = [face.normal for face in before.faces] or [-normalized(self._engine.gravity)]
        faces = [face for normal in normals if (face := self._face_towards(move, -normal, around))]
        if faces and self._engine.bodies[faces[0].piece].shape.is_concave and self._is_curved(faces[0], move):
            travel = min(max(_OPEN_STEPS * move.length, _NEAR_METRES), SEARCH_METRES / len(around))
            return Surface(travel=travel, is_curved=True)
        if len(faces) == 1 and move.carrier is None:
            wide = min(_OPEN_STEPS * move.length / 2, SEARCH_METRES)
            was_close = before.faces and before.open_centre is None
            for room in [wide, _NEAR_METRES] if wide > _NEAR_METRES and not was_close else [_NEAR_METRES]:
                if surface := self._open_surface(move, faces[0], room):
                    return surface
        if not before.faces:
            contacts = self._engine.closest_points(move.body, move.end, move.length + _NEAR_METRES, around)
            gap = min((it.distance - move.length for it in contacts), default=_NEAR_METRES)
            if gap > 3 * MIN_TRAVEL_METRES:
                return Surface(travel=gap + move.length - MIN_TRAVEL_METRES)
        return self._close_surface(move, faces, self._pieces_around(move, move.end[:3], reach))

    def _open_surface(self, move: Move, face: Face, room: float) -> Surface | None:
        """Returns a surface that holds for several steps, if the face is wide and nothing stands on it nearby."""
        half_size = 2 ** (math.ceil(4 * math.log2(move.radius + move.length + room)) / 4)
        centre = move.end[:3] + normalized(move.drift - face.normal * (move.drift @ face.normal)) * (0.8 * room)
        if face.height_of(centre) > half_size:
            return None
        pieces = self._pieces_around(move, centre, half_size)
        space = face.box_pose(centre, half_size + FLUSH_METRES)
        if any(self._engine.closest_to_shape(self.cube(half_size), space, it, 0.0) for it in pieces):
            return None
        if not self._is_covered(face, centre + _GRID * half_size @ face.tangents(), pieces):
            return None
        surface = Surface([face], set(pieces), open_centre=centre, open_radius=half_size - move.radius - move.length)
        return surface if self.keep_open(surface, move) else None

    def _close_surface(self, move: Move, candidates: list[Face], pieces: list[int]) -> Surface:
        """Returns a surface for this step alone, from the points of the pieces that are closest to the body."""
        faces: list[Face] = []
        for face in candidates:
            self._accept(face, move, faces, pieces)
        gaps, contacts = self._lifted_contacts(move, faces, pieces)
        tried: list[Array] = []
        while len(faces) < _MAX_FACES and len(tried) < _MAX_FACES:
            fresh = (it for it in _in_front(contacts, faces) if all(it.normal @ normal < 0.99 for normal in tried))
            if (contact := min(fresh, key=lambda it: it.distance, default=None)) is None:
                break
            tried.append(contact.normal)
            found = self._face_towards(move, -contact.normal, pieces)
            if found and self._accept(found, move, faces, pieces):
                gaps, contacts = self._lifted_contacts(move, faces, pieces)
        faces = [face for face, gap in zip(faces, gaps, strict=True) if _is_touched(face, gap, contacts)]
        hidden = {it.body for it in contacts} - {it.body for it in _in_front(contacts, faces)}
        faces = [face for face in faces if any(it.body in hidden for it in _on_face(contacts, face))]
        hidden -= {it.body for it in _in_front(contacts, faces)}
        if not (faces and hidden):
            return Surface()
        return Surface(faces, hidden, until_slower=_MIN_SLIDE_METRES * (math.hypot(*move.drift) > _MIN_SLIDE_METRES))

    def _accept(self, face: Face, move: Move, faces: list[Face], pieces: list[int]) -> bool:
        """Adds a face that is under the body's centre, unless the body stands still and overhangs its edge.

        A load on the overhang must be able to tip the body over.
        """
        if any(face.normal @ it.normal > 0.99 for it in faces) or self._gap(move, face) > 2 * MIN_TRAVEL_METRES:
            return False
        piece = self._piece_at(face, move.end[:3], pieces)
        is_sliding = math.hypot(*cross(face.normal, move.drift)) > _MIN_SLIDE_METRES
        if piece is None or not (
            is_sliding or self._is_covered(face, move.end[:3] + _RING * move.radius @ face.tangents(), pieces)
        ):
            return False
        faces.append(face._replace(piece=piece))
        return True

    def _lifted_contacts(
        self, move: Move, faces: list[Face], pieces: list[int]
    ) -> tuple[list[float], list[ContactPoint]]:
        """Lifts the body's end pose clear of the faces, and returns its gaps to them and its closest points."""
        gaps = np.array([self._gap(move, face) for face in faces])
        normals = np.reshape([face.normal for face in faces], (-1, 3))
        lift = np.maximum(_LIFT_METRES - gaps, 0) @ normals
        reach = move.length + 3 * MIN_TRAVEL_METRES + 0.02 * move.radius  # Bullet makes contacts that far ahead
        pose = np.concatenate([move.end[:3] + lift, move.end[3:]])
        return (gaps + normals @ lift).tolist(), self._engine.closest_points(move.body, pose, reach, pieces)

    def _gap(self, move: Move, face: Face) -> float:
        """Returns the distance from a face's plane to the body at its end pose."""
        half_size = 2.0 ** math.ceil(math.log2(move.radius))
        depth = move.radius + _LIFT_METRES  # the cube is this far from the centre, so the two never overlap
        height = face.height_of(move.end[:3])
        cube = face.box_pose(move.end[:3], height - depth - 2 * half_size)
        points = self._engine.client.getClosestPoints(
            -1,
            -1,
            2 * depth,
            collisionShapeA=self._engine.bodies[move.body].shape_id,
            collisionShapePositionA=move.end[:3].tolist(),
            collisionShapeOrientationA=move.end[3:].tolist(),
            collisionShapeB=self.cube(2 * half_size),
            collisionShapePositionB=cube[:3],
            collisionShapeOrientationB=cube[3:],
        )
        return min((point[8] for point in points), default=depth) - depth + height

    def _face_towards(self, move: Move, direction: Array, pieces: list[int]) -> Face | None:
        """Returns the plane of the first piece that lies in a direction from the body's centre."""
        ray = direction * (move.radius + move.length + _NEAR_METRES)
        for aside in ((0.0, 0.0, 0.0), (_CRACK_METRES, 0.7 * _CRACK_METRES, 0.4 * _CRACK_METRES)):
            start = move.start[:3] + aside
            if direction.any() and (hit := self._engine.cast_ray(start, start + ray, pieces.__contains__)):
                if self._engine.bodies[hit.body].shape.is_concave:
                    return Face(hit.normal, float(hit.normal @ hit.point), hit.body)
                # A ray's normal leans near the edges of a solid, which Bullet rounds.
                planes = self._planes_of(hit.body)
                planes = planes[np.abs(planes[:, :3] @ hit.point - planes[:, 3]) < FLUSH_METRES]
                if len(planes):
                    plane = planes[(planes[:, :3] @ direction).argmin()]
                    return Face(plane[:3], float(plane[3]), hit.body)
        return None

    def _piece_at(self, face: Face, point: Array, pieces: Collection[int]) -> int | None:
        """Returns the piece that has a surface in the face's plane, under a point."""
        up = face.normal * _RAY_METRES
        for on_plane in _points_near(face, point):
            start, end = on_plane + up, on_plane - up
            piece, _, fraction, _, normal = self._engine.client.rayTest(start.tolist(), end.tolist())[0]
            if piece >= 0 and piece not in pieces and (hit := self._engine.cast_ray(start, end, pieces.__contains__)):
                piece, fraction, normal = hit.body, hit.distance / (2 * _RAY_METRES), hit.normal
            if piece in pieces and _is_in_plane(fraction) and face.normal @ normal > PARALLEL_COSINE:
                return piece
        return None

    def _is_covered(self, face: Face, points: Array, pieces: Collection[int]) -> bool:
        """Returns whether the pieces have a surface in the face's plane under each of the points."""
        found = self.pieces_at(np.array([[*face.normal, face.offset]]), points).tolist()
        return all(
            piece in pieces or self._piece_at(face, point, pieces) is not None
            for piece, point in zip(found, points, strict=True)
        )

    def _is_curved(self, face: Face, move: Move) -> bool:
        """Returns whether a mesh slopes away from a face on most sides, and is not a flat road ahead."""
        heading = normalized(move.drift - face.normal * (move.drift @ face.normal))
        offsets = np.vstack([_RING @ face.tangents(), 2 * heading]) * (move.radius + SEARCH_METRES)
        points, up = face.project(move.end[:3]) + offsets, face.normal * (SEARCH_METRES / 2)
        hits = self._engine.client.rayTestBatch((points + up).tolist(), (points - up).tolist())
        *around, ahead = np.array([hit[4] if hit[0] == face.piece else (0, 0, 0) for hit in hits]) @ face.normal
        is_road = heading.any() and ahead > PARALLEL_COSINE
        return not is_road and 2 * sum(0.5 < cosine < PARALLEL_COSINE for cosine in around) > len(around)

    def _pieces_around(self, move: Move, centre: Array, reach: float) -> list[int]:
        """Returns the ground near a point that moves with a body's carrier, or else stands still."""
        near = self._engine.query_aabb((centre - reach).tolist(), (centre + reach).tolist())
        ground = [it for it in near if self._is_ground_for(move.body, it)]
        if move.carrier is None:
            return [it for it in ground if it not in self.moving]
        carried = self.velocity_at(move.carrier, centre)
        return [it for it in ground if np.abs(self.velocity_at(it, centre) - carried).max() < _SAME_SPEED]

    def _is_ground_for(self, body: int, other: int) -> bool:
        return not self._engine.is_dynamic(other) and self._engine.can_collide(body, other)

    def _heights_over_seams(self, pieces: list[int], points: Array, reach: float) -> Array:
        return heights_over_shared_planes(np.vstack([np.zeros((0, 4)), *map(self._planes_of, pieces)]), points, reach)

    def _planes_of(self, piece: int) -> Array:
        if piece not in self._planes:
            self._planes[piece] = face_planes(self._engine.bodies[piece].shape, self._engine.poses([piece])[0])
        return self._planes[piece]


def _points_near(face: Face, point: Array) -> Iterator[Array]:
    """Yields the point of a plane under `point`, and then some beside it, for when the first is on a seam."""
    under = face.project(point)
    yield under
    yield from under + _RING[::3] * _CRACK_METRES @ face.tangents()


def _is_in_plane(ray_fraction: float) -> bool:
    return abs(2 * ray_fraction - 1) * _RAY_METRES < FLUSH_METRES


def _in_front(contacts: list[ContactPoint], faces: list[Face]) -> list[ContactPoint]:
    """Returns the contacts that stand out in front of every face."""
    return [it for it in contacts if all(face.height_of(it.point) > FLUSH_METRES for face in faces)]


def _on_face(contacts: list[ContactPoint], face: Face) -> list[ContactPoint]:
    return [it for it in contacts if abs(face.height_of(it.point)) <= FLUSH_METRES]


def _is_touched(face: Face, gap: float, contacts: list[ContactPoint]) -> bool:
    """Returns whether the pieces are as close to the body as the plane is. They aren't if it hangs over an edge."""
    return any(it.distance < gap + FLUSH_METRES for it in _on_face(contacts, face))
