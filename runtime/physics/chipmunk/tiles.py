"""A tile map's pieces as Chipmunk shapes, and the filter that makes them act as one shape."""

import pymunk
from pymunk import Vec2d

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.surface import TileSurface

UPWARD_COSINE = 0.7
SUNK_PIXELS = 0.5  # a body that is deeper than this in a piece is not just sliding over it

_FAR_PIXELS = 1e6


class TileShape(pymunk.Poly):
    is_one_way: bool
    passing_through: set[pymunk.Shape]  # the shapes that are passing through it, if it is one-way


def make_tile_shape(body: pymunk.Body, corners: Array, is_one_way: bool) -> TileShape:
    piece = TileShape(body, corners.tolist())
    piece.is_one_way = is_one_way
    piece.passing_through = set()
    return piece


def is_one_way(piece: pymunk.Shape) -> bool:
    return isinstance(piece, TileShape) and piece.is_one_way


def filter_contact(arbiter: pymunk.Arbiter, surface: TileSurface) -> bool:
    """Returns whether to solve a contact, whose first shape is a piece of `surface`.

    One on a side that lies inside the map is dropped. If the body has sunk in, it is turned to lead out instead.
    """
    piece, other = arbiter.shapes
    assert isinstance(piece, TileShape) and piece.body
    contact = arbiter.contact_point_set
    if not contact.points or other.sensor:
        return False
    depths = sorted(((it.point_b - it.point_a).dot(contact.normal), it.point_a) for it in contact.points)
    points = [piece.body.world_to_local(point) for _, point in depths]
    normal = contact.normal.rotated(-piece.body.angle)
    is_from_above = contact.normal.y < -UPWARD_COSINE
    if piece.is_one_way:
        if not is_from_above and not all(map(surface.is_at_one_way_top, points)):
            piece.passing_through.add(other)
        if not is_from_above or other in piece.passing_through:
            return False
    if surface.is_outer_contact(points, normal, piece.is_one_way):
        return not surface.is_under_other_top(points, normal, piece.is_one_way)
    if piece.is_one_way or depths[0][0] > -SUNK_PIXELS:
        return False
    if not (way := way_out(surface, piece.body, other, depths[0][1])):
        return False
    contact.normal, point, depth = way
    for it in contact.points:
        it.point_a, it.point_b = point + contact.normal * depth, point
    arbiter.contact_point_set = contact
    return True


def is_buried(surface: TileSurface, tile_map: pymunk.Body, shape: pymunk.Shape) -> bool:
    return surface.contains(tile_map.world_to_local(_centre_of(shape)))


def way_out(
    surface: TileSurface, tile_map: pymunk.Body, shape: pymunk.Shape, inner_point: Vec2d
) -> tuple[Vec2d, Vec2d, float] | None:
    """Returns the direction that takes a sunken shape out of the map, the point to push it at, and how far to go."""
    is_wholly_in = is_buried(surface, tile_map, shape)
    point = _centre_of(shape) if is_wholly_in else inner_point
    if not (found := surface.way_out(tile_map.world_to_local(point))):
        return None
    on_outline, normal = tile_map.local_to_world(found[0]), Vec2d(*found[1]).rotated(tile_map.angle)
    deepest = shape.point_query(point - normal * _FAR_PIXELS).point if is_wholly_in else point
    return normal, point, (on_outline - deepest).dot(normal)


def on_separate(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Forgets a shape that has left a one-way tile. While a shape is being removed, the two come in either order."""
    for piece, other in (arbiter.shapes, arbiter.shapes[::-1]):
        if isinstance(piece, TileShape):
            piece.passing_through.discard(other)


def _centre_of(shape: pymunk.Shape) -> Vec2d:
    assert shape.body
    return shape.body.local_to_world(shape.center_of_gravity)
