"""Decides from a class and custom properties whether something is a wall, a one-way platform or an area."""

from typing import Literal

from diorama.editor.importers.tiled.reading.model import Properties, Property

Role = Literal["solid", "oneWay", "area"]

SOLID_NAMES = {"solid", "collides", "collision"}
AREA_NAMES = {"trigger", "sensor", "area"}
RULE_NAMES = {*SOLID_NAMES, *AREA_NAMES, "oneway"}


def rule_name(name: str) -> str:
    """Returns a name as the rules compare it, so that oneWay, one_way and OneWay are the same."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def true_flags(properties: Properties) -> list[str]:
    return [name for name, it in properties.items() if name and it.type != "number" and _as_flag(it)]


def solid_flag(properties: Properties) -> bool | None:
    """Returns what a property such as `solid` or `bodyType` says, or None if there is none."""
    flags = (_as_flag(it) for name, it in properties.items() if rule_name(name) in SOLID_NAMES)
    return next((it for it in flags if it is not None), True if body_type(properties) else None)


def body_type(properties: Properties) -> str | None:
    """Returns the kind of Box2D body that a `bodyType` property names, as in Tiled's own sample game."""
    values = (str(it.value).lower() for name, it in properties.items() if rule_name(name) == "bodytype")
    return next((it for it in values if it in ("static", "kinematic", "dynamic")), None)


def stated_names(class_name: str, properties: Properties) -> set[str]:
    return {rule_name(it) for it in (class_name, *true_flags(properties))}


def stated_role(class_name: str, properties: Properties) -> Role | None:
    """Returns the role that the class or a property asks for by name, if any does."""
    names = stated_names(class_name, properties)
    is_solid = solid_flag(properties)
    if is_solid is False or not names.isdisjoint(AREA_NAMES):
        return "area"
    if "oneway" in names:
        return "oneWay"
    return "solid" if is_solid or not names.isdisjoint(SOLID_NAMES) else None


def _as_flag(it: Property) -> bool | None:
    """Before Tiled 0.16, every property was text."""
    if it.is_list or it.type not in ("flag", "text", "number"):
        return None
    return {"true": True, "false": False}.get(it.value.lower()) if it.type == "text" else bool(it.value)
