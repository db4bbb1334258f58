"""Prop values: they are immutable, so that nodes, defaults and histories can share them."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np

from diorama.runtime.scene.json_text import Json

_NUMBER_TYPES = {int, float}


class FrozenDict(dict[str, Any]):
    """A dict that can't be changed. Copying it, or combining it with `|`, gives an ordinary dict."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("This value is shared, so it can't be changed in place. Set the prop to a changed copy.")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def same_value(first: Any, second: Any) -> bool:
    """Compares two values as JSON does. Unlike with `==`, false is not 0, and true is not 1."""
    return first is second or (first == second and _has_same_flags(first, second))


def _has_same_flags(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if isinstance(first, dict):
        return all(_has_same_flags(entry, second[key]) for key, entry in first.items())
    if isinstance(first, list | tuple):
        only_numbers = _NUMBER_TYPES.issuperset(map(type, first)) and _NUMBER_TYPES.issuperset(map(type, second))
        return only_numbers or all(map(_has_same_flags, first, second))
    return isinstance(first, bool) == isinstance(second, bool)


def plain_data(value: Any) -> Json:
    """Returns a value from Python code with its NumPy arrays, tuples and mappings as JSON's lists and objects."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: plain_data(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain_data, value))
    return value
