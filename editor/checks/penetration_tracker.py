"""Keeps the penetrations that viewports mark up to date, even during a drag."""

from diorama.editor.checks.built_in.placement import StartsInside
from diorama.editor.checks.penetrations import BodyPenetration, find_penetrations
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.physics.bodies import Body

_MAX_BODIES = 200


class PenetrationTracker:
    def __init__(self, scenes: OpenScenes, checks: CheckRunner) -> None:
        self._scenes = scenes
        self._checks = checks
        self._found: list[BodyPenetration] | None = None
        for signal in (scenes.switched, scenes.edited, scenes.selection_changed, checks.changed):
            signal.connect(self._invalidate)

    @property
    def found(self) -> list[BodyPenetration]:
        """The penetrations of the selection, which may be being dragged, and those that the last check found."""
        if self._found is None:
            physics = self._scenes.current.physics
            selected = physics.bodies_for_selection(self._scenes.current.selection.nodes)
            reported = [it.node for it in self._checks.diagnostics if it.diagnostic.code == StartsInside.id]
            nodes = [*selected, *reported][:_MAX_BODIES]
            self._found = find_penetrations(physics, [node for node in nodes if isinstance(node, Body)])
        return self._found

    def _invalidate(self) -> None:
        self._found = None
