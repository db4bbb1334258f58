"""Lets the `check` method of a node or behaviour say that few edits can change its result."""

from collections.abc import Callable
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


def local_check(method: Method) -> Method:
    """Marks a `check` that the editor need not run again after every edit. An override must be marked again.

    It may read its node, the node's ancestors and descendants, the same for each node that one of its node paths
    leads to, and the scene's settings. It may not read siblings, search the tree, or look at the disk.
    """
    method.is_local = True  # type: ignore[attr-defined]
    return method


def is_local_check(method: object) -> bool:
    return getattr(method, "is_local", False)
