"""Reads and replaces values in nested JSON.

Nothing is changed in place, so copies and undo history can share values.
"""

from typing import Final

from diorama.runtime.scene.json_text import Json, with_layout_of

Address = tuple[str | int, ...]

MISSING: Final[Json] = type("Missing", (), {"__repr__": lambda _: "MISSING"})()


def value_at(container: Json, address: Address) -> Json:
    for step in address:
        if isinstance(container, dict):
            container = container.get(step, MISSING)
        elif isinstance(container, list | tuple) and isinstance(step, int) and step < len(container):
            container = container[step]
        else:
            return MISSING
    return container


def with_value(container: Json, address: Address, value: Json) -> Json:
    """Returns a copy with `value` at `address`.

    Objects on the way are created as needed, a list can grow by one, and MISSING removes the entry.
    """
    if not address:
        return with_layout_of(container, _keep_number_text(container, value))
    step = address[0]
    old = value_at(container, (step,))
    entry = with_value(old, address[1:], value)
    if entry is MISSING and old is MISSING:
        return container
    fits = isinstance(container, list if isinstance(step, int) else dict)
    copy = with_layout_of(container, container.copy()) if fits else {}
    if entry is MISSING:
        del copy[step]
    elif isinstance(copy, list) and step == len(copy):
        copy.append(entry)
    else:
        copy[step] = entry
    return copy


def _keep_number_text(old: Json, new: Json) -> Json:
    """Returns `new`, in which numbers that keep their value also keep their text, such as 1.0 or 1.50."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(_keep_number_text, old, new))
    return old if isinstance(old, float) and not isinstance(new, bool) and old == new else new


def format_address(address: Address) -> str:
    """Returns the address as messages show it: `material.color`, `waves[0].prefab`."""
    text = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in address)
    return text.removeprefix(".").removeprefix("props.").removeprefix("overrides.")


def as_json(value: Json, decimals: int | None = None) -> Json:
    """Returns a computed value as files write it: lists for tuples, and 1 rather than 1.0."""
    if isinstance(value, float):
        number = float(value) if decimals is None else round(float(value), decimals)
        return int(number) if number.is_integer() else number
    if isinstance(value, dict):
        return {key: as_json(entry, decimals) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(entry, decimals) for entry in value]
    return value
