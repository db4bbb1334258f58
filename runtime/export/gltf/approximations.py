"""Gathers what an export only approximates, so that each kind of loss is named once."""

from diorama.runtime.export.left_out import warn_of_nodes
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import LevelNode


class Approximations:
    def __init__(self) -> None:
        self._paths: dict[str, list[str]] = {}

    def note(self, node: LevelNode, message: str) -> None:
        self._paths.setdefault(message, []).append(node["path"])

    def report(self, plan: ExportPlan) -> None:
        for message, paths in self._paths.items():
            warn_of_nodes(plan, message, paths)
