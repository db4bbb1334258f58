"""Parses the JSON of one node: its keys, its type, its script and its props."""

import dataclasses

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import INCANTO_ICONS, PlaceholderNode, placeholder_type_for
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.containers import UNDECLARED, ListOf, MapOf, Record, Values
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.references import PrefabPath
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME

PROP_ALIASES = {"velocity": "linearVelocity"}


def name_error(name: str) -> str:
    """Returns why a node can't have this name, or an empty string if it can. A path must be able to reach it."""
    if not name:
        return "A node needs a name."
    if "/" in name or name.startswith("%") or name in (".", ".."):
        return f"'{name}' can't be a name: names hold no slash, don't start with %, and aren't . or .."
    return ""


class NodeNameField(Text):
    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if error := name_error(value):
            diagnostics.error("bad-name", error, at)
        return value or self.default

    def constraints(self) -> dict[str, Json]:
        return {"type": "string", "pattern": "^[^/%][^/]*$", "not": {"enum": [".", ".."]}}


class PropsField(Field[Values]):
    """An object of props, whose contents are read later, once the node's type is known."""

    expected = "an object"

    def accepts(self, value: Json) -> bool:
        return isinstance(value, dict)

    def constraints(self) -> dict[str, Json]:
        return {"type": "object"}


class NodeRecord(Record):
    def subject(self, at: Address) -> str:
        return "The node"


NODE_RECORD = NodeRecord(
    "A node.",
    {
        "name": NodeNameField("Unnamed", "Unique among its siblings.", required=True),
        "uid": Text("", "Identifies the node in saved games."),
        "type": Text("", "What kind of node it is."),
        "groups": ListOf(Text("", ""), "Names that connections can filter by."),
        "props": PropsField({}, "Its properties."),
        "script": Record(
            "A behaviour.",
            {"name": Text("", "Its name.", required=True), "props": PropsField({}, "Its properties.")},
        ),
        "instance": PrefabPath("", "A scene file to place here, relative to this one."),
        "overrides": PropsField({}, "Props for the root of the instanced scene."),
        INNER_OVERRIDES: MapOf(
            PropsField({}, ""),
            "Props for nodes inside the instanced scene, by their paths from its root.",
            incanto=Incanto.NO,
        ),
        "tags": Field(None, "Incanto's tags.", kept=True),
        "network": Field(None, "What is synchronised online.", kept=True),
        "children": Field(None, "The nodes under it."),
    },
)


def read_type(keys: Values, project: Project, dimension: int, diagnostics: Diagnostics) -> type[Node]:
    name = keys["type"]
    node_type = project.types.get(name)
    if node_type and node_type.dimension in (None, dimension):
        if name in project.script_folder.types:
            diagnostics.incanto_unsupported.append((Incanto.UNKNOWN, ("type",)))
        elif node_type.lends_behavior:
            diagnostics.incanto_unsupported.append((Incanto.NO, ("type",)))
        return node_type
    if node_type:
        diagnostics.warn("wrong-dimension", f"{name} nodes do nothing in a {dimension}D scene.", ("type",))
    elif reason := project.script_folder.missing_class_message(name):
        diagnostics.warn("unknown-node-type", reason, ("type",))
    elif name in INCANTO_ICONS:
        diagnostics.warn("unknown-node-type", f"Diorama keeps {name} nodes, and does not act on them.", ("type",))
    elif name:
        hint = did_you_mean(name, [*project.types, *INCANTO_ICONS], cutoff=0.7)
        diagnostics.warn(
            "unknown-node-type", f"The type '{name}' is unknown. It is kept, and not acted on.{hint}", ("type",)
        )
    elif not diagnostics.entries:
        diagnostics.error("missing-key", "The node needs a 'type' or an 'instance'.")
    return placeholder_type_for(name, keys["props"] | keys["overrides"], dimension)


def read_script(script: Values, project: Project, dimension: int, diagnostics: Diagnostics) -> Values:
    """Returns the script's props. An invalid one takes its default, and does not keep the scene from playing."""
    kind = project.behavior(script["name"], dimension)
    at = ("script", "props")
    of_script = Diagnostics()
    values = (kind.props(dimension) if kind else UNDECLARED).read(script["props"], at, of_script)
    diagnostics.references += of_script.references
    diagnostics.entries += [
        dataclasses.replace(it, severity="warning") for it in of_script.entries if it.code != "missing-key"
    ]
    if kind and kind.incanto is not Incanto.YES:
        diagnostics.incanto_unsupported.append((kind.incanto, ("script", "name")))
    else:
        diagnostics.incanto_unsupported += of_script.incanto_unsupported
    if not kind:
        diagnostics.warn("unknown-script", missing_script_message(script["name"], project, dimension), at[:1])
    return values


def missing_script_message(script: str, project: Project, dimension: int) -> str:
    kind = project.scripts.get(script)
    if kind and kind.dimension not in (None, dimension):
        return f"The script '{script}' does nothing in a {dimension}D scene."
    hint = "" if kind else did_you_mean(script, project.behaviors(dimension), cutoff=0.85)
    unknown = f"The script '{script}' is not built in, nor a Behavior in {SCRIPT_FOLDER_NAME}/*.py."
    return (
        project.script_folder.missing_class_message(script)
        or f"{unknown} It is kept, and Play goes on without it.{hint}"
    )


def read_props(node_type: type[Node], props: Values, holder: Address, diagnostics: Diagnostics) -> Values:
    """Returns the values of the given props that the type declares. `holder` is the address of `props`."""
    values = {}
    is_known = not issubclass(node_type, PlaceholderNode)
    for name, value in props.items():
        at = (*holder, name)
        field = node_type.fields.get(name) or node_type.fields.get(PROP_ALIASES.get(name, ""))
        if field and ((is_known and not node_type.has_guessed_props) or field.accepts(value)):
            values[field.name] = field.read(value, at, diagnostics)
            continue
        UNDECLARED.read(value, at, diagnostics)
        if field and is_known:
            diagnostics.warn(
                "unknown-prop", f"Diorama's '{name}' is {field.expected}. This one is kept, and not used.", at
            )
        elif is_known:
            hint = did_you_mean(name, node_type.fields)
            diagnostics.warn(
                "unknown-prop", f"{node_type.__name__} has no prop '{name}'. It is kept, and not used.{hint}", at
            )
    return values
