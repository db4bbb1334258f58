"""Describes a node's state in the physics engine, as text for the inspector."""

from collections.abc import Iterator

from diorama.editor.inspector.units import UNITS
from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Area, Body, BodyKind, CharacterBody
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.nodes.physics.tile_areas import covers_tiles
from diorama.runtime.physics.world import PhysicsWorld

InfoLines = Iterator[tuple[str, str]]


def physics_readouts(physics: PhysicsWorld, node: Node) -> InfoLines:
    """Yields pairs of a label and its text."""
    unit = UNITS[physics.tree.dimension]
    if isinstance(node, Body):
        yield from _body_readouts(physics, node, unit)
    elif isinstance(node, Joint) and node.bodies:
        for name, value in node.readonly_props().items():
            yield name.title(), f"{_format_number(value)}°" if node.is_hinge else f"{_format_number(value)} {unit}"
        if node.is_distance_joint:
            yield (
                "Length",
                f"{_format_number(node.length or node.anchor_distance)} {unit}"
                + ("" if node.length else ", as placed"),
            )
        yield "Anchors Apart", f"{_format_number(node.anchor_distance)} {unit}"
    elif isinstance(node, Vehicle3D) and physics.simulate:
        yield "Speed", f"{_format_number(node.speed)} m/s"
        yield "Wheels Down", f"{sum(node.wheel(it).contact for it in range(len(node.wheels)))} of {len(node.wheels)}"


def _body_readouts(physics: PhysicsWorld, body: Body, unit: str) -> InfoLines:
    collider = physics.colliders.by_node.get(body)
    if collider is None:
        yield "Shape", "none: no tile has the tag" if covers_tiles(body) else "none: physics skips it"
        return
    shape = collider.placed.shape
    yield "Shape", shape.name + (f" of {len(shape.parts)}" if isinstance(shape, shapes.Compound) else "")
    if isinstance(shape, shapes.Polygon):
        yield "Convex Pieces", str(len(shape.pieces))
    elif isinstance(shape, shapes.Chain):
        yield "Segments", f"{len(shape.points) - 1:,}"
    elif isinstance(shape, shapes.Compound) and body.dimension == 3:
        count = sum(len(it.shape.triangles) for it in shape.parts if isinstance(it.shape, shapes.Polyhedron))
        yield "Triangles", f"{count:,}" if count else "none: it is exact"
    elif isinstance(shape, TileGrid):
        yield "Tiles", f"{shape.cell_count:,}"
    elif body.dimension == 3:
        yield "Triangles", f"{len(shape.triangles):,}" if isinstance(shape, shapes.Polyhedron) else "none: it is exact"
    label, power = ("Volume", "³") if body.dimension == 3 else ("Area", "²")
    yield label, f"{_format_number(shape.volume, 4)} {unit}{power}" if shape.volume else "none: it is hollow"
    if body.kind is not BodyKind.AREA:
        yield (
            "Mass",
            f"{_format_number(physics.mass_of(body), 4)} kg" if body.kind is BodyKind.DYNAMIC else "never pushed",
        )
    if isinstance(body, Area):
        yield "Overlapping", ", ".join(other.name for other in physics.overlapping(body)[:20]) or "nothing"
    elif physics.simulate and body.kind is BodyKind.DYNAMIC:
        yield "State", "asleep" if physics.is_asleep(body) else "awake"
    elif physics.simulate and isinstance(body, CharacterBody):
        contacts = {"floor": body.is_on_floor(), "wall": body.is_on_wall(), "ceiling": body.is_on_ceiling()}
        yield "Touching", ", ".join(name for name, is_touching in contacts.items() if is_touching) or "nothing"


def _format_number(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals if abs(value) < 100 else 1) + 0.0:,.12g}"
