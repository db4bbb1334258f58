"""Describes a node's state in the physics engine, as text for the inspector."""

from collections.abc import Iterator

from editor.lengths import UNITS
from runtime.geometry import shapes
from runtime.geometry.tile_boxes import TileBoxes
from runtime.nodes.bodies import Area, Body, CharacterBody, Kind
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.vehicle import Vehicle3D
from runtime.physics.world import PhysicsWorld

Lines = Iterator[tuple[str, str]]


def readouts(physics: PhysicsWorld, node: Node) -> Lines:
    """Yields pairs of a label and its text."""
    unit = UNITS[physics.tree.dimension]
    if isinstance(node, Body):
        yield from _body(physics, node, unit)
    elif isinstance(node, Joint) and node.bodies:
        for name, value in node.readbacks().items():
            yield name.title(), f"{_number(value)}°" if node.is_hinge else f"{_number(value)} {unit}"
        if node.is_tether:
            yield "Length", f"{_number(node.length or node.gap)} {unit}" + ("" if node.length else ", as placed")
        yield "Anchors Apart", f"{_number(node.gap)} {unit}"
    elif isinstance(node, Vehicle3D) and physics.simulate:
        yield "Speed", f"{_number(node.speed)} m/s"
        yield "Wheels Down", f"{sum(node.wheel(it).contact for it in range(len(node.wheels)))} of {len(node.wheels)}"


def _body(physics: PhysicsWorld, body: Body, unit: str) -> Lines:
    collider = physics.colliders.by_node.get(body)
    if collider is None:
        yield "Shape", "none: physics skips it"
        return
    shape = collider.placed.shape
    yield "Shape", shape.name + (f" of {len(shape.parts)}" if isinstance(shape, shapes.Compound) else "")
    if isinstance(shape, shapes.Polygon):
        yield "Convex Pieces", str(len(shape.pieces))
    elif isinstance(shape, TileBoxes):
        yield "Boxes", f"{len(shape.boxes):,}"
    elif body.dimension == 3:
        yield "Triangles", f"{len(shape.triangles):,}" if isinstance(shape, shapes.Polyhedron) else "none: it is exact"
    label, power = ("Volume", "³") if body.dimension == 3 else ("Area", "²")
    yield label, f"{_number(shape.volume, 4)} {unit}{power}" if shape.volume else "none: it is hollow"
    if body.kind is not Kind.AREA:
        yield "Mass", f"{_number(physics.mass_of(body), 4)} kg" if body.kind is Kind.DYNAMIC else "never pushed"
    if isinstance(body, Area):
        yield "Overlapping", ", ".join(other.name for other in physics.overlapping(body)[:20]) or "nothing"
    elif physics.simulate and body.kind is Kind.DYNAMIC:
        yield "State", "asleep" if physics.is_asleep(body) else "awake"
    elif physics.simulate and isinstance(body, CharacterBody):
        contacts = {"floor": body.is_on_floor(), "wall": body.is_on_wall(), "ceiling": body.is_on_ceiling()}
        yield "Touching", ", ".join(name for name, is_touching in contacts.items() if is_touching) or "nothing"


def _number(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals if abs(value) < 100 else 1) + 0.0:,.12g}"
