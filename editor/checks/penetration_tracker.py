"""Keeps the penetrations that viewports mark up to date, even during a drag."""

from itertools import islice

from PySide6.QtCore import QObject, Signal

from diorama.editor.checks.built_in.placement import StartsInside
from diorama.editor.checks.penetrations import BodyPenetration, find_penetrations
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld

_MAX_REPORTED_PAIRS = 200
_MAX_MEASURED_BODIES = 30
_MAX_NEIGHBOURS = 100  # of all the measured bodies together, since each may take a contact query


class PenetrationTracker(QObject):
    """Measures the selection, which may be being dragged. For the rest of the scene it trusts the last check."""

    changed = Signal()  # a check has changed what is marked

    def __init__(self, scenes: OpenScenes, checks: CheckRunner) -> None:
        super().__init__()
        self._scenes = scenes
        self._checks = checks
        self._reported: list[tuple[Body, Body]] = []
        self._measured: set[Body] = set()
        self._found: list[BodyPenetration] | None = None
        for signal in (scenes.switched, scenes.edited, scenes.previewed, scenes.selection_changed, checks.changed):
            signal.connect(self._invalidate)
        checks.changed.connect(self._read_reported)

    @property
    def found(self) -> list[BodyPenetration]:
        """The penetrations of the selected bodies, or of the first few of them."""
        if self._found is None:
            physics = self._scenes.current.physics
            bodies = self._bodies_to_measure(physics)
            self._measured = set(bodies)
            self._found = find_penetrations(physics, bodies)
        return self._found

    @property
    def marked_bodies(self) -> list[Body]:
        pairs = [(it.body, it.other) for it in self.found]
        held = self._scenes.current.physics.colliders.by_node
        pairs += [it for it in self._reported if self._measured.isdisjoint(it) and it[0] in held and it[1] in held]
        return list(dict.fromkeys(body for pair in pairs for body in pair))

    def _bodies_to_measure(self, physics: PhysicsWorld) -> list[Body]:
        """Returns selected bodies. One with too many neighbours, such as a floor, gives way to those reported in it."""
        selected = self._scenes.current.selection.nodes[:_MAX_MEASURED_BODIES]
        pending = physics.bodies_for_selection(selected)[:_MAX_MEASURED_BODIES]
        colliders = physics.colliders
        bodies = []
        neighbours_left = _MAX_NEIGHBOURS
        for body in islice(pending, _MAX_MEASURED_BODIES):  # the list grows meanwhile
            neighbours = len(colliders.backend.query_aabb(*physics.bounds_of(body).tolist()))
            if neighbours <= neighbours_left:
                neighbours_left -= neighbours
                bodies.append(body)
            else:
                pending += [inside for inside, other in self._reported if other is body and inside in colliders.by_node]
        return bodies

    def _invalidate(self) -> None:
        self._found = None

    def _read_reported(self) -> None:
        pairs = (
            (it.node, it.other)
            for it in self._checks.diagnostics
            if it.diagnostic.code == StartsInside.id and isinstance(it.node, Body) and isinstance(it.other, Body)
        )
        reported = list(islice(pairs, _MAX_REPORTED_PAIRS))
        if reported != self._reported:
            self._reported = reported
            self.changed.emit()
