"""Decides which bodies need a new look at the surface under them, and swaps its pieces for proxies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.backend import ContactPoint
from diorama.runtime.physics.bullet.queries import CONTACT_DISTANCE, is_touching
from diorama.runtime.physics.bullet.seams.planes import FLUSH_METRES
from diorama.runtime.physics.bullet.seams.proxies import Proxy, ProxyPool
from diorama.runtime.physics.bullet.seams.surface import MIN_TRAVEL_METRES, Move, Surface
from diorama.runtime.physics.bullet.seams.surface_finder import SEARCH_METRES, SurfaceFinder

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

MAX_SEARCHES_PER_STEP = 32  # any more bodies collide with the pieces themselves until their turn comes

_FEW_PIECES = 16
_FEW_BODIES = 4
_FACE_COSINE = 0.9999
_NO_SURFACE = Surface()

_LOOK = np.dtype(
    [
        ("pose", float, 7),  # at the last look
        ("last_position", float, 3),  # a step ago
        ("travel", float),  # how far it may move from `pose`
        ("lever", float),  # how far a turn of one radian counts as moving
        ("radius", float),
        ("until_slower", float),
        ("open_plane", float, 4),  # these four describe an open surface, and a radius of 0 means that it has none
        ("open_centre", float, 3),
        ("open_radius", float),
        ("open_piece", int),
    ]
)


class SeamSmoother:
    def __init__(self, backend: BulletBackend) -> None:
        self._engine = backend
        self._finder = SurfaceFinder(backend)
        self._pool = ProxyPool(backend, self._finder)
        self._surfaces: dict[int, Surface] = {}
        self._proxies: dict[int, list[Proxy]] = {}
        self._bodies_on: defaultdict[int, set[int]] = defaultdict(set)  # by piece
        self._bodies: Sequence[int] = ()
        self._rows: dict[int, int] = {}
        self._looks = np.zeros(0, _LOOK)
        self._pushed: set[int] = set()
        self._changed_pieces: set[int] = set()

    def replaces(self, first: int, second: int) -> bool:
        """Returns whether a proxy stands in for one of two bodies when they meet."""
        return any(
            piece in self._surfaces.get(body, _NO_SURFACE).pieces for body, piece in ((first, second), (second, first))
        )

    def body_changed(self, body: int) -> None:
        """Notes a body that was added, configured or moved by anything but the solver."""
        record = self._engine.bodies[body]
        if record.motion_type.is_dynamic:
            self._pushed.add(body)
        elif self._rows and not isinstance(record.shape, shapes.Capsule):  # which has no flat face
            self._finder.forget(body)
            if record.is_solid or body in self._bodies_on:
                self._changed_pieces.add(body)

    def velocity_changed(self, body: int, is_moving: bool) -> None:
        if not self._engine.is_dynamic(body):
            (self._finder.moving.add if is_moving else self._finder.moving.discard)(body)
        self.body_changed(body)

    def look_again(self, body: int) -> None:
        """Has the next step search afresh for a dynamic body's surface."""
        if body in self._rows:
            self._looks["travel"][self._rows[body]] = -1
            self._looks["open_radius"][self._rows[body]] = 0
        if body in self._surfaces:
            self._surfaces[body].open_centre = None

    def forget(self, body: int) -> None:
        """Call it before a body is removed."""
        for other in [body, *sorted(self._bodies_on.get(body, ()))]:
            self.look_again(other)
            self._set_pieces(other, _NO_SURFACE)
        self._finder.forget(body)
        self._finder.moving.discard(body)
        self._pushed.discard(body)
        self._changed_pieces.discard(body)
        self._rows.pop(body, None)

    def before_step(self, bodies: Sequence[int], poses: Array, dt: float) -> None:
        """`bodies` lists every dynamic body, and is the same list for as long as they stay the same."""
        if bodies is not self._bodies:
            self._set_bodies(bodies, poses)
        self._look_again_near_changes(poses)
        searches = 0
        for row in self._due_rows(poses, dt):
            body = bodies[row]
            surface = self._surfaces.get(body, _NO_SURFACE)
            if searches == MAX_SEARCHES_PER_STEP and surface is _NO_SURFACE:
                break
            move = self._predict(body, poses[row], dt)
            if not self._finder.keep_open(surface, move):
                if searches == MAX_SEARCHES_PER_STEP:
                    self._set_pieces(body, _NO_SURFACE)
                    self.look_again(body)
                    continue
                searches += 1
                move = self._finder.relative_to_carrier(move, dt)
                surface = self._finder.find(move, surface)
                self._set_pieces(body, surface)
                if surface.is_curved and isinstance(self._engine.bodies[body].shape, shapes.Sphere):
                    self._engine.stop_speculative_contacts(body)
            if surface.all_faces:
                self._proxies[body] = self._pool.place(self._proxies.get(body, []), surface, move)
            self._record_look(row, surface, move)
        self._looks["last_position"] = poses[:, :3]
        self._pushed.clear()

    def without_ghosts(self, body: int, contacts: list[ContactPoint]) -> list[ContactPoint]:
        """Leaves out the contacts with edges that lie inside the surface that a body is on."""
        if (surface := self._surfaces.get(body)) is None:
            return contacts
        kept = []
        for contact in contacts:
            faces = surface.faces if contact.body in surface.pieces else ()
            covering = [face for face in faces if face.height_of(contact.point) <= FLUSH_METRES]
            if not covering:
                kept.append(contact)
            elif face := next((it for it in covering if it.normal @ contact.normal > _FACE_COSINE), None):
                margin = max(face.height_of(contact.point), 0)  # a mesh has one, and its proxy doesn't
                kept.append(contact._replace(distance=contact.distance + margin))
        return kept

    def contact_pairs(self, bodies: Collection[int]) -> Iterator[tuple[int, int]]:
        """Yields the pieces that bodies touch through their proxies: at least the pairs that involve `bodies`."""
        client = self._engine.client
        wanted = set(bodies)
        for body, surface in self._surfaces.items():
            if body in wanted or not wanted.isdisjoint(surface.all_pieces):
                touched = {it[2] for it in client.getContactPoints(bodyA=body) if is_touching(it)}
                faces = zip(self._proxies[body], surface.all_faces, strict=True)
                if under := {face.piece for proxy, face in faces if proxy.body in touched}:
                    beside = (it for it in surface.pieces if it not in under)
                    under.update([it for it in beside if client.getClosestPoints(body, it, CONTACT_DISTANCE)])
                    yield from ((body, piece) for piece in under)

    def _set_bodies(self, bodies: Sequence[int], poses: Array) -> None:
        looks = np.zeros(len(bodies), _LOOK)
        looks["pose"], looks["last_position"], looks["travel"] = poses, poses[:, :3], -1
        old_rows = np.array([self._rows.get(body, -1) for body in bodies])
        for row in np.flatnonzero(old_rows < 0).tolist():
            looks["radius"][row] = self._engine.bodies[bodies[row]].shape.bounding_radius
        looks[old_rows >= 0] = self._looks[old_rows[old_rows >= 0]]
        self._bodies, self._looks = bodies, looks
        self._rows = {body: row for row, body in enumerate(bodies)}

    def _look_again_near_changes(self, poses: Array) -> None:
        pieces, self._changed_pieces = self._changed_pieces, set()
        if not pieces:
            return
        boxes = np.array([self._engine.bounds(piece) for piece in pieces])
        if len(boxes) > _FEW_PIECES:
            boxes = np.array([[boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)]])
        positions = poses[:, None, :3]
        gaps = np.maximum(boxes[:, 0] - positions, positions - boxes[:, 1]).max(axis=2).min(axis=1)
        (near,) = (gaps < self._looks["radius"] + 2 * SEARCH_METRES).nonzero()
        self._looks["travel"][near] = np.minimum(self._looks["travel"][near], MIN_TRAVEL_METRES)
        for piece in pieces:
            for body in self._bodies_on.get(piece, ()):
                self.look_again(body)

    def _due_rows(self, poses: Array, dt: float) -> list[int]:
        """Returns the bodies that may move past what was last seen. Those with proxies come first."""
        looks = self._looks
        shifts = poses[:, :3] - looks["last_position"]
        for body in self._pushed & self._rows.keys():
            shifts[self._rows[body]] = self._engine.coming_velocity(body)[0] * dt
        steps = _lengths(shifts)
        change = poses - looks["pose"]
        moved = _lengths(change[:, :3]) + steps + 2 * looks["lever"] * _lengths(change[:, 3:])
        (rows,) = ((moved > looks["travel"]) | (steps < looks["until_slower"])).nonzero()
        if not len(rows):
            return []
        holds = self._still_open(rows, poses[rows, :3] + shifts[rows])
        looks["pose"][rows[holds]] = poses[rows[holds]]
        rows = rows[~holds]
        if len(rows) > _FEW_BODIES:
            rows = self._near_seams(rows, poses, steps)
        furthest_first = rows[(looks["travel"] - moved)[rows].argsort(kind="stable")].tolist()
        return sorted(furthest_first, key=lambda row: self._bodies[row] not in self._surfaces)

    def _near_seams(self, rows: Array, poses: Array, steps: Array) -> Array:
        """Returns the rows that need a look of their own, and notes how far the others may move."""
        looks = self._looks
        room = self._finder.distances_from_seams(poses[rows, :3], looks["radius"][rows]) - MIN_TRAVEL_METRES
        has_proxies = np.array([self._bodies[row] in self._surfaces for row in rows.tolist()])
        is_clear = (room > steps[rows] + MIN_TRAVEL_METRES) & ~has_proxies
        clear = rows[is_clear]
        looks["pose"][clear], looks["travel"][clear] = poses[clear], room[is_clear]
        looks["lever"][clear] = looks["until_slower"][clear] = 0
        return rows[~is_clear]

    def _still_open(self, rows: Array, ends: Array) -> Array:
        """Returns which bodies stay on the same piece of an open surface. Most do, so they are tested together."""
        looks = self._looks[rows]
        holds = _lengths(ends - looks["open_centre"]) < looks["open_radius"]
        if holds.any():
            holds[holds] = self._finder.pieces_at(looks["open_plane"][holds], ends[holds]) == looks["open_piece"][holds]
        return holds

    def _record_look(self, row: int, surface: Surface, move: Move) -> None:
        is_close = surface.open_centre is None and surface.travel <= MIN_TRAVEL_METRES
        lever = move.radius * (is_close and not isinstance(self._engine.bodies[move.body].shape, shapes.Sphere))
        open_part: tuple[object, ...] = (0, 0, 0, 0)
        if surface.open_centre is not None:
            (face,) = surface.faces
            open_part = ((*face.normal, face.offset), surface.open_centre, surface.open_radius, face.piece)
        self._looks[row] = (move.start, 0, surface.travel, lever, move.radius, surface.until_slower, *open_part)

    def _predict(self, body: int, pose: Array, dt: float) -> Move:
        record = self._engine.bodies[body]
        linear, angular = self._engine.coming_velocity(body)
        fall = self._engine.gravity * (record.params.gravity_scale * dt)
        turn = rotations.normalized(np.array([*(angular * (dt / 2)), 1.0]))
        end = np.concatenate([pose[:3] + (linear + fall) * dt, rotations.multiply(turn, pose[3:])])
        return Move(body, record.shape.bounding_radius, pose.copy(), end, linear * dt)

    def _set_pieces(self, body: int, surface: Surface) -> None:
        before = self._surfaces.pop(body, _NO_SURFACE)
        if surface.all_faces:
            self._surfaces[body] = surface
        for piece in before.all_pieces ^ surface.all_pieces:
            self._bodies_on[piece] ^= {body}
            if not self._bodies_on[piece]:
                del self._bodies_on[piece]
        changed = sorted(set(before.pieces).symmetric_difference(surface.pieces))
        for piece in changed:
            self._engine.filters.update_pair(body, piece)
        proxies = self._proxies.get(body, [])
        while len(proxies) > len(surface.all_faces):
            self._pool.release(proxies.pop(), body)
        for proxy in proxies if changed else ():
            self._pool.renew(proxy)
        if not proxies:
            self._proxies.pop(body, None)


def _lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
