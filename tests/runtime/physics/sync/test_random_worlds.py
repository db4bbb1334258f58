"""Random trees, shapes and edits. The engine must be where the wireframe is, and Play must start from there."""

import math
import random

import numpy as np
import pytest

from diorama.editor.operations import duplicate, hierarchy
from diorama.editor.play.play_session import PlaySession
from diorama.runtime.geometry.rotations import normalized
from diorama.runtime.headless import collider_report
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from tests.support.scenes import box, change, mesh, node


class Maker:
    def __init__(self, space, seed):
        self.space, self.rng, self.dimension, self.count = space, random.Random(seed), space.dimension, 0

    def lengths(self, low, high, count=None):
        return [self.rng.uniform(low, high) * self.space.metre for _ in range(count or self.dimension)]

    def turn(self):
        angles = [self.rng.uniform(-180, 180) for _ in range(3)]
        return angles if self.dimension == 3 else angles[0]

    def scale(self):
        return [self.rng.uniform(0.4, 2) for _ in range(self.dimension)]

    def primitive(self):
        radius, height = self.lengths(0.2, 1, 2)
        choices = [box(*self.lengths(0.3, 2)), self.space.ball(radius / self.space.metre)]
        choices += [
            {"shape": name, "radius": radius, "height": height}
            for name in ("capsule", "cylinder")[: self.dimension - 1]
        ]
        return self.rng.choice(choices) | {"offset": self.lengths(-1, 1)}

    def collider(self, kind):
        parts = [self.primitive() | {"rotation": self.turn()} for _ in range(3)]
        choices = [self.primitive(), self.primitive(), {"shape": "compound", "parts": parts}]
        if self.dimension == 2:
            spokes = zip(np.linspace(0, math.tau, 7, endpoint=False), self.lengths(0.3, 1.5, 7), strict=True)
            choices += [{"shape": "polygon", "vertices": [r * f(a) for a, r in spokes for f in (math.cos, math.sin)]}]
        else:
            choices += [{"shape": "convex", "vertices": self.lengths(-1, 1, 30)}, {"shape": "auto"}, {"shape": "auto"}]
            choices += [{"shape": "trimesh", "vertices": self.lengths(-2, 2, 9), "indices": [0, 1, 2]}] * (
                kind == "StaticBody"
            )
        return self.rng.choice(choices) | {"offset": self.lengths(-1, 1)}

    def branch(self, depth=2):
        self.count += 1
        name, kind = (
            f"N{self.count}",
            self.rng.choice(["StaticBody", "RigidBody", "CharacterBody", "Area", "Node", "Plain"]),
        )
        children = [self.branch(depth - 1) for _ in range(self.rng.randint(0, 2) * bool(depth))]
        if kind == "Plain":
            return node(name, "Node", *children)
        props = {"position": self.lengths(-9, 9), "rotation": self.turn(), "scale": self.scale()}
        if kind != "Node":
            props["collider"] = self.collider(kind)
        if kind != "Node" and self.dimension == 3:
            look = self.rng.choice(["box", "sphere", "cylinder", "capsule", "gem"])
            children += [
                mesh(
                    mesh=look,
                    size=self.lengths(0.3, 1),
                    position=self.lengths(-1, 1),
                    rotation=self.turn(),
                    scale=self.scale(),
                )
            ]
        return node(name, f"{kind}{self.dimension}D", *children, **props)

    def edit(self, edited_scene):
        nodes = [
            it for it in edited_scene.tree.root.walk() if it.parent and not it.is_template and it.name != "Spawner"
        ]
        chosen, other = self.rng.choice(nodes), self.rng.choice(nodes)
        values = {
            "position": self.lengths(-9, 9),
            "rotation": self.turn(),
            "scale": self.scale(),
            "size": self.lengths(0.3, 1),
        }
        values["collider"] = self.collider(chosen.type_name[:-2])
        match self.rng.choice(["set"] * 5 + ["reparent", "duplicate", "delete", "undo"]):
            case "set" if props := sorted(values.keys() & chosen.fields.keys()):
                change(edited_scene, chosen.path, prop := self.rng.choice(props), values[prop])
            case "reparent" if chosen not in other.self_and_ancestors():
                hierarchy.reparent(edited_scene, [chosen], other)
            case "duplicate":
                duplicate.duplicate(edited_scene, [chosen])
            case "delete" if len(nodes) - len(list(chosen.walk())) > 3:
                hierarchy.delete(edited_scene, [chosen])
            case "undo":
                edited_scene.document.undo()


def rays_onto(collider, segments):
    """Outermost points of the wireframe, each with the way out from the middle of the piece that it belongs to."""
    shape, corners = collider.placed.shape, np.unique(segments.reshape(-1, 3).round(9), axis=0)
    if shape.name == "trimesh":
        normal = normalized(np.cross(corners[1] - corners[0], corners[2] - corners[0]))
        return [(0.98 * corner + 0.02 * corners.mean(axis=0), normal) for corner in corners]
    sizes = [len(part.shape.wireframe()[0].segments) for part in getattr(shape, "parts", ())] or [len(segments)]
    pieces = np.split(segments, np.cumsum(sizes)[:-1])
    rays = []
    for direction in np.random.default_rng(0).normal(size=(12, 3)):
        piece = max(pieces, key=lambda piece: (piece @ direction).max())
        point = max(piece.reshape(-1, 3), key=lambda corner: corner @ direction)
        neighbours = piece[np.isclose(piece, point, atol=1e-9).all(axis=2).any(axis=1)].reshape(-1, 3)
        inward = normalized(neighbours - point).sum(axis=0)
        rays.append(
            (
                point,
                normalized(point - piece.mean(axis=(0, 1)))
                if shape.name not in ("polygon", "convex")
                else -normalized(inward),
            )
        )
    return rays


@pytest.mark.parametrize("seed", range(8))
def test_the_engine_is_where_the_wireframe_is_and_play_starts_there(edit, space, seed):
    maker = Maker(space, seed)
    template = space.body("Ghost", "RigidBody", (90, 90), space.ball(1))
    spawner = node("Spawner", "Node", template, script={"name": "Spawner", "props": {"prefab": "Ghost"}})
    edited_scene = edit(space.scene(spawner, *(maker.branch() for _ in range(4))))
    physics, tolerance, landed = edited_scene.physics, 0.002 if space.dimension == 3 else 0.5, 0
    for _ in range(25):
        maker.edit(edited_scene)
        assert len(physics.colliders.by_node) <= len(edited_scene.tree.of_type(Body)) + 1

    for collider in physics.colliders:
        if collider.node.kind is BodyKind.AREA:  # rays pass through, so its box stands in
            points = physics.colliders.wireframe_segments(collider.node).reshape(-1, 3)
            low, high = physics.bounds_of(collider.node)
            assert (points > low - tolerance).all() and (points < high + tolerance).all()
            continue
        for point, outward in rays_onto(collider, physics.colliders.wireframe_segments(collider.node)):
            ends = (
                point + (np.outer([0.01, -0.05], outward) + np.array([1e-6, 0, 0])) * space.metre
            )  # a corner has no width
            touch = physics.colliders.backend.cast(*ends, 0.0, collider.body.__eq__)
            assert touch and np.linalg.norm(touch.point - point) < tolerance, (
                collider.node,
                collider.placed.shape.name,
            )
            landed += 1
    assert landed

    play = PlaySession(edited_scene)
    edited, played = (collider_report(world)["colliders"] for world in (physics, play.physics))
    play.close()
    assert [it["path"] for it in edited] == ["/root/Spawner/Ghost", *(it["path"] for it in played)]
    for ours, theirs in zip(edited[1:], played, strict=True):
        assert (ours["kind"], ours["shape"]) == (theirs["kind"], theirs["shape"])
        for key in ("aabb", "lines"):
            assert np.array(ours[key]) == pytest.approx(np.array(theirs[key]), abs=tolerance / 100)
