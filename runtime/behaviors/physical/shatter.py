"""The Shatter behaviour, which breaks a body into rigid pieces."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.runtime.behaviors.behavior_fields import node_link, seconds_field
from diorama.runtime.behaviors.combat.clones import add_clone
from diorama.runtime.behaviors.helpers import behavior_warning, connect_signals, owner_of
from diorama.runtime.behaviors.physical.piece_looks import drawn_box, own_look, plain_block
from diorama.runtime.behaviors.world_transform import up_vector, world_direction
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import in_3d, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Area, Body, RigidBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_CELL_FILL = 0.92  # the fraction of its cell that a piece fills, so that no two pieces start overlapping
_MAX_PIECES = 64
_SIDE_SLACK = 0.3  # how far a hit may have sunk in, as a fraction of the height of the shorter body


class Shatter(Behavior):
    """Breaks a body, such as a crate or a brick, into pieces that fly, tumble and vanish."""

    category = "Physical"
    signals = ("shattered",)

    pieces = Integer(8, "How many.", minimum=1, maximum=_MAX_PIECES, step=0.1)
    impulse = Number(4.0, "How fast they fly apart. In 2D, a metre is 100 px.", unit="m/s", minimum=0)
    spin = Number(6.0, "How fast they tumble, at most.", unit="rad/s", minimum=0)
    lifetime = seconds_field(2.5, "How long they last. At 0 they stay.")
    when = Text("died", "The signals that break it, with commas between. Empty is only a call to break.")
    hit_from = Choice(
        "nowhere", ["nowhere", "below", "above", "anywhere"], "The side from which a hit breaks it.", incanto=Incanto.NO
    )
    hit_group = Text("player", "Who breaks it by a hit.", when=lambda it: it.hit_from != "nowhere", incanto=Incanto.NO)
    keep_look = Flag(
        False,
        "Makes each piece a small copy of its model, or a slice of its sprite, and not a plain block.",
        when=lambda it: not it.piece,
        incanto=Incanto.NO,
    )
    piece = ReferenceField(
        ReferenceKind.TEMPLATE,
        "",
        "A node, such as a prefab instance or a model, that is cloned for each piece. It takes no part in the game.",
        incanto=Incanto.NO,
    )
    mesh = node_link("The mesh, rectangle or sprite whose size and look they take. Empty is the body's first.")
    free = Flag(True, "Removes the body. Otherwise it is switched off and hidden.")

    _is_broken = False
    _watches_hits = False

    def check(self) -> Iterator[Diagnostic]:
        if not self._visual_node:
            yield behavior_warning("no-mesh", "Shatter finds nothing drawn to cut its pieces from.", "mesh")
        if self.find(self.piece) and not self._template:
            message = f"'piece' is '{self.piece}', which holds the behaviour itself. Name a child."
            yield behavior_warning("no-template", message, "piece")
        if self.hit_from != "nowhere" and not isinstance(owner_of(self), Body):
            yield behavior_warning("needs-body", "'hitFrom' works by touch, so Shatter goes on a body.", "hitFrom")

    def ready(self, game: GameContext) -> None:
        self._game = game
        connect_signals(owner_of(self), self.when, self.break_)
        self.apply("hitFrom")

    def apply(self, name: str) -> None:
        if name == "hitFrom" and self.hit_from != "nowhere" and not self._watches_hits:
            self._watches_hits = True  # only when asked, since a body's contacts cost time once they are heard
            owner_of(self).connect("triggerEnter", self._on_touched)

    @handler("break")
    def break_(self) -> None:
        """Breaks it into pieces."""
        if self._is_broken or not self.enabled:
            return
        self._is_broken = True
        whole = owner_of(self)
        tree = self.node.tree
        original = self._visual_node
        pieces = list(self._build_pieces(original, whole)) if original else []
        for prop in {"enabled", "visible"} & whole.fields.keys():
            whole.set(prop, False)
        if self.free:
            whole.queue_free()
        lifetime_script = {"script": {"name": "Lifetime", "props": {"seconds": self.lifetime}}} if self.lifetime else {}
        name = tree.unique_child_name(f"{whole.name}Pieces", tree.root)
        template = self._template
        bodies = [] if isinstance(template, RigidBody) else pieces
        holder = self._game.spawn({"name": name, "type": "Node", "children": bodies} | lifetime_script, tree.root)
        if isinstance(template, RigidBody):
            for piece in pieces:
                add_clone(self._game, template, holder, partial(_throw, piece["props"]))
        elif template:
            for body in holder.children:
                add_clone(self._game, template, body, _prepare_as_look)
        self.emit("shattered", whole)

    def _on_touched(self, other: Node) -> None:
        whole, physics = owner_of(self), self._game.physics
        if self.hit_group not in other.groups or not (isinstance(whole, Body) and isinstance(other, Body)):
            return
        if not (physics.has_body(whole) and physics.has_body(other)):
            return
        own, theirs = (np.sort(physics.bounds_of(it) @ up_vector(it)) for it in (whole, other))
        slack = _SIDE_SLACK * min(np.ptp(own), np.ptp(theirs))
        sides = {"below": theirs[1] < own[0] + slack, "above": theirs[0] > own[1] - slack, "anywhere": True}
        if sides.get(self.hit_from):
            self.break_()

    @property
    def _template(self) -> Node | None:
        template = self.find(self.piece)
        return template if template and template not in self.script_node.self_and_ancestors() else None

    @property
    def _visual_node(self) -> Spatial | None:
        top = self.find(self.mesh) or owner_of(self)
        left_out = set(template.walk()) if (template := self._template) else ()
        return next((it for it in top.walk() if isinstance(it, Spatial) and it not in left_out and it.visual()), None)

    def _build_pieces(self, original: Spatial, whole: Node) -> Iterator[Json]:
        dimension = original.tree.dimension
        random = self._game.random
        box = drawn_box(original) * np.linalg.norm(original.world_matrix[:3, :3], axis=0)[:dimension]
        counts = np.ones(dimension, int)
        sides = np.maximum(np.ptp(box, axis=0), 0.01 * original.scene_units_per_metre)
        while counts.prod() < self.pieces:
            counts[(sides / counts).argmax()] += 1
        cell = sides / counts
        cells = list(itertools.product(*map(range, counts)))
        frame = compose(invert(original.tree.poses.rigid_of(original.tree.root.pose_slot)), original.rigid_pose)
        inherited_velocity = np.array(whole.linear_velocity) if isinstance(whole, RigidBody) else np.zeros(dimension)
        for number, index in enumerate(random.sample(cells, int(self.pieces))):
            offset = box[0] + (np.array(index) + 0.5) * cell
            scatter = (
                np.array([random.uniform(-0.3, 0.3) for _ in range(dimension)]) + up_vector(original)[:dimension] / 2
            )
            outward = normalized(normalized(world_direction(original, offset - box.mean(axis=0))[:dimension]) + scatter)
            tumble = [random.uniform(-self.spin, self.spin) for _ in range(3)]
            props = {
                "position": (frame[:3] + rotations.rotate(frame[3:], np.array(in_3d(offset))))[:dimension].tolist(),
                "rotation": original.rotation_prop_from_matrix(rotations.to_matrix(frame[3:])),
                "linearVelocity": (
                    inherited_velocity + outward * self.impulse * original.scene_units_per_metre
                ).tolist(),
                "angularVelocity": tumble if dimension == 3 else tumble[0],
                "mass": max(whole.values.get("mass", 1.0) / self.pieces, 0.01),
                "collider": {"shape": "box" if dimension == 3 else "rect", "size": (cell * _CELL_FILL).tolist()},
            }
            size, place = cell * _CELL_FILL, np.add(index, [[0], [1]]) / counts
            look = own_look(original, size, place) if self.keep_look else plain_block(original, size)
            children = [] if self._template else [look]
            yield as_json(
                {"name": f"Piece{number}", "type": f"RigidBody{dimension}D", "props": props, "children": children}
            )


def _throw(props: Json, body: Node) -> None:
    """Gives a rigid body's clone the place and the speed of a piece. It keeps its own collider and mass."""
    for name in ("position", "rotation", "linearVelocity", "angularVelocity"):
        body.set(name, props[name])


def _prepare_as_look(clone: Node) -> None:
    """Puts a clone on its piece, and switches off its solid bodies, which the piece would otherwise hit."""
    if isinstance(clone, Spatial):
        clone.reset("position")
    for node in clone.walk():
        if isinstance(node, Body) and not isinstance(node, Area):
            node.set("enabled", False)
