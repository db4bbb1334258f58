"""Names what a target does not get. An exporter declares what it writes, so anything new is named until it is."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import Level, LevelNode, is_mesh_area
from diorama.runtime.scene.json_text import Json

LEFT_OUT = "left-out"
TRANSFORM_PROPS = ("position", "rotation", "scale", "visible", "snapToGround")  # even a plain node has these
# These go into a solid's mesh and collider.
SOLID_PROPS = (
    *("shape", "size", "steps", "collideAsRamp", "ridge", "sides"),
    *("hollow", "points", "closed", "thickness", "floor", "ceiling"),
)
CUT_PROPS = (*TRANSFORM_PROPS, "shape", "size", "depth")


@dataclass(frozen=True)
class Coverage:
    """What an exporter writes in its target's own terms. A name covers the keys inside it: `material` and its colour.

    The exporter stores the rest as data, from `data_of`, in the place that `data_place` names.
    """

    target: str
    data_place: str
    props: Mapping[str, Collection[str]]  # by built-in node type. A type that is absent becomes a plain node.
    settings: Collection[str]
    keeps_settings: bool = False  # whether the other settings are stored as data too

    def left_out_props(self, node: LevelNode) -> list[str]:
        of_plain_node = TRANSFORM_PROPS if "position" in node["props"] else ()
        return _uncovered(changed_declared_props(node), self.props.get(node["baseType"], of_plain_node))

    def data_of(self, node: LevelNode) -> Json:
        """Returns a node's props that the target does not act on, and those that Diorama only keeps."""
        names = (name.partition(".")[0] for name in self.left_out_props(node))
        return node["kept"] | {name: node["props"][name] for name in names}

    def report(self, level: Level, plan: ExportPlan) -> None:
        """Adds one warning for each kind of thing that is left out, with the first node that has it."""
        paths: dict[str, list[str]] = {}
        for node in level["nodes"]:
            for message in self._messages_for(node):
                paths.setdefault(message, []).append(node["path"])
        for message, found in paths.items():
            warn_of_nodes(plan, message, found)
        fate = (
            f"is kept as {self.data_place}, and has no effect in {self.target}"
            if self.keeps_settings
            else "is left out"
        )
        for name in _uncovered(level["changedSettings"], self.settings):
            plan.warn(LEFT_OUT, f"The scene's '{name}' {fate}.")
        if kept := [f"'{name}'" for name in level["kept"]]:
            plan.warn(LEFT_OUT, f"These settings, which Diorama only keeps, are left out: {', '.join(kept)}.")
        if level["connections"]:
            plan.warn(LEFT_OUT, f"The scene's 'connections' are kept as {self.data_place}, and are not wired.")

    def _messages_for(self, node: LevelNode) -> Iterable[str]:
        kind, kept = node["type"], f"kept as {self.data_place}"
        if node["baseType"] not in self.props or not node["isKnown"]:
            yield f"{kind} becomes a plain node, with its props {kept}."
        else:
            if kind != node["baseType"]:
                yield f"The script's type {kind} becomes a {node['baseType']}, and its code is left out."
            for name in self.left_out_props(node):
                yield f"{kind}'s '{name}' is {kept}, and has no effect in {self.target}."
        if _lacks_model_copies(node):
            yield f"{kind}'s copies of a model that can't be read are left out."
        if is_mesh_area(node):
            yield f"An area of triangles detects only what touches its surface in {self.target}, not what is inside."
        if script := node["script"]:
            yield f"The behaviour {script['name']} is {kept}, and does not run in {self.target}."


def _lacks_model_copies(node: LevelNode) -> bool:
    if "modelCopies" not in node:
        return False
    rows = node["props"]["cells" if node["baseType"] == "GridMap3D" else "copies"]
    return sum(len(group["matrices"]) for group in node["modelCopies"]) < len(rows)


def changed_declared_props(node: LevelNode) -> list[str]:
    """Returns a node's `changedProps` without its custom properties, which each exporter writes for every type."""
    return [it for it in node["changedProps"] if it != "customProperties" or not node["customProperties"]]


def warn_of_nodes(plan: ExportPlan, message: str, paths: list[str]) -> None:
    """Adds one warning for all the nodes that a message is true of."""
    others = f" The same goes for {len(paths) - 1:,} more." if len(paths) > 1 else ""
    plan.warn(LEFT_OUT, message + others, paths[0])


def _uncovered(names: Iterable[str], covered: Collection[str]) -> list[str]:
    def is_covered(name: str) -> bool:
        return name in covered or ("." in name and is_covered(name.rpartition(".")[0]))

    return [name for name in names if not is_covered(name)]
