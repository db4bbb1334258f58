"""Breaking things into loose pieces."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.measures import node_link, seconds
from runtime.behaviors.parts import (
    carrier_of,
    listen_on,
    warning,
)
from runtime.behaviors.space import (
    up_of,
    world_direction,
)
from runtime.geometry import rotations
from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import in_3d, normalized
from runtime.nodes.bodies import RigidBody
from runtime.nodes.declared import handler
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.addresses import as_json
from runtime.scene.fields import Flag, Integer, Number, Text
from runtime.scene.jsontext import Json
from runtime.scene.notes import Fault

if TYPE_CHECKING:
    from runtime.game import Game


_GAP = 0.92  # of its cell that a piece fills, so that none starts inside another
_MOST_PIECES = 64


class Shatter(Behavior):
    """Breaks a body into pieces that fly, tumble and vanish. Put it on the body, or on a child of it."""

    category = "Physical"
    signals = ("shattered",)

    pieces = Integer(8, "How many.", minimum=1, maximum=_MOST_PIECES, step=0.1)
    impulse = Number(4.0, "How fast they fly apart. In 2D, a metre is 100 px.", unit="m/s", minimum=0)
    spin = Number(6.0, "How fast they tumble, at most.", unit="rad/s", minimum=0)
    lifetime = seconds(2.5, "How long they last. At 0 they stay.")
    when = Text("died", "The signals that break it, with commas between. Empty is only a call to break.")
    mesh = node_link("The mesh, rectangle or sprite whose size and look they take. Empty is the body's first.")
    free = Flag(True, "Removes the body. Otherwise it is switched off and hidden.")

    _is_broken = False

    def check(self) -> Iterator[Fault]:
        if not self._figure:
            yield warning("no-mesh", "Shatter finds nothing drawn to cut its pieces from.", "mesh")

    def ready(self, game: Game) -> None:
        self._game = game
        listen_on(carrier_of(self.node), self.when, self.break_)

    @handler("break")
    def break_(self) -> None:
        if self._is_broken or not self.enabled:
            return
        self._is_broken, whole, tree = True, carrier_of(self.node), self.node.tree
        pieces = list(self._pieces(figure, whole)) if (figure := self._figure) else []
        for prop in {"enabled", "visible"} & whole.fields.keys():
            whole.set(prop, False)
        if self.free:
            whole.queue_free()
        fuse = {"script": {"name": "Lifetime", "props": {"seconds": self.lifetime}}} if self.lifetime else {}
        name = tree.builder.clone_name(f"{whole.name}Pieces", tree.root)
        self._game.spawn({"name": name, "type": "Node", "children": pieces} | fuse, tree.root)
        self.emit("shattered", whole)

    @property
    def _figure(self) -> Spatial | None:
        top = self.find(self.mesh) or carrier_of(self.node)
        return next((it for it in top.walk() if isinstance(it, Spatial) and it.visual()), None)

    def _pieces(self, figure: Spatial, whole: Node) -> Iterator[Json]:
        size, luck, visual = figure.tree.dimension, self._game.random, figure.visual()
        assert visual
        box = (visual.mesh.bounds * visual.size * np.linalg.norm(figure.world_matrix[:3, :3], axis=0))[:, :size]
        counts, sides = np.ones(size, int), np.maximum(np.ptp(box, axis=0), 0.01 * figure.metre)
        while counts.prod() < self.pieces:
            counts[(sides / counts).argmax()] += 1
        cell, cells = sides / counts, list(itertools.product(*map(range, counts)))
        frame = compose(invert(figure.tree.poses.rigid_of(figure.tree.root.slot)), figure.rigid_pose)
        carried = np.array(whole.linear_velocity) if isinstance(whole, RigidBody) else np.zeros(size)
        for number, index in enumerate(luck.sample(cells, int(self.pieces))):
            offset = box[0] + (np.array(index) + 0.5) * cell
            scatter = np.array([luck.uniform(-0.3, 0.3) for _ in range(size)]) + up_of(figure)[:size] / 2
            outward = normalized(normalized(world_direction(figure, offset - box.mean(axis=0))[:size]) + scatter)
            tumble = [luck.uniform(-self.spin, self.spin) for _ in range(3)]
            props = {
                "position": (frame[:3] + rotations.rotate(frame[3:], np.array(in_3d(offset))))[:size].tolist(),
                "rotation": figure.rotation_value(rotations.to_matrix(frame[3:])),
                "linearVelocity": (carried + outward * self.impulse * figure.metre).tolist(),
                "angularVelocity": tumble if size == 3 else tumble[0],
                "mass": max(whole.values.get("mass", 1.0) / self.pieces, 0.01),
                "collider": {"shape": "box" if size == 3 else "rect", "size": (cell * _GAP).tolist()},
            }
            look = _look_of(figure, (cell * _GAP).tolist())
            yield as_json({"name": f"Piece{number}", "type": f"RigidBody{size}D", "props": props, "children": [look]})


def _look_of(figure: Spatial, size: list[float]) -> Json:
    color = figure.values.get("color") or figure.values.get("tint", "#ffffff")
    if figure.dimension == 2:
        return {"name": "Rect", "type": "ColorRect2D", "props": {"size": size, "color": color}}
    copied = {
        name: figure.values[name] for name in ("material", "castShadow", "receiveShadow") if name in figure.values
    }
    return {"name": "Mesh", "type": "MeshInstance3D", "props": {"size": size, "material": {"color": color}} | copied}
