"""Resolving and writing node paths: relative, absolute and %unique."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.problems import did_you_mean


class NodePathError(Exception):
    """A node path does not resolve. The message says why."""


def resolve(path: str, start: Node, root: Node) -> Node:
    """Returns the node at a path. A relative path begins at `start`, and /root means `root`."""
    steps = [step for step in path.split("/") if step not in ("", ".")]
    node = start
    if path.startswith("/"):
        if not steps or steps[0] not in ("root", root.name):
            raise NodePathError(f"An absolute path starts with /root or /{root.name}.")
        node, steps = root, steps[1:]
    elif path.startswith("%"):
        node, steps = _find_unique_name(steps[0][1:], start, root), steps[1:]
    elif not path:
        raise NodePathError("The path is empty.")
    for step in steps:
        node = _follow_step(node, step, root)
    return node


def path_to(target: Node, start: Node, root: Node, like: str) -> str:
    """Returns a path to `target`, in the same form as the path `like` if that form can reach it."""
    if like.startswith("%"):
        try:
            if _find_unique_name(target.name, start, root) is target:
                return f"%{target.name}"
        except NodePathError:
            pass
    if like.startswith(("/", "%")):
        first = root.name if like.startswith("/") and like.split("/")[1] != "root" else "root"
        return "/".join(["", first, *_relative_steps(root, target)])
    return "/".join(_relative_steps(start, target)) or "."


def _relative_steps(start: Node, target: Node) -> list[str]:
    up, down = list(start.self_and_ancestors()), list(target.self_and_ancestors())
    while up and down and up[-1] is down[-1]:
        up.pop()
        down.pop()
    return [".."] * len(up) + [node.name for node in reversed(down)]


def _follow_step(node: Node, name: str, root: Node) -> Node:
    if name == "..":
        if node.parent is None:
            raise NodePathError("The root has no parent.")
        return node.parent
    for child in node.children:
        if child.name == name:
            return child
    if node is root and name == root.name:
        raise NodePathError(f"The path is already at the root, '{name}', so leave that name out.")
    raise NodePathError(f"{node.path} has no child '{name}'.{did_you_mean(name, (it.name for it in node.children))}")


def _find_unique_name(name: str, start: Node, root: Node) -> Node:
    """Finds the one node of this name. The nearest prefab instance is searched first, so that each finds its own."""
    for top in (*(node for node in start.self_and_ancestors() if node.is_instance), root):
        matches = [node for node in top.walk() if node.name == name]
        if len(matches) > 1:
            raise NodePathError(f"{len(matches)} nodes are named '{name}'.")
        if matches:
            return matches[0]
    raise NodePathError(f"No node is named '{name}'.{did_you_mean(name, (node.name for node in root.walk()))}")
