"""What the brushes of grid maps and of scatters have in common."""

from diorama.editor.document.scene_access import EditError
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json


def require_visible(node: ModelCopies) -> None:
    if any(it.hides_subtree for it in node.self_and_ancestors()):
        raise EditError(f"'{node.name}' is hidden. Show it to paint on it.")


def rows_prop(node: ModelCopies, rows: Array) -> dict[str, Json]:
    """Returns the prop that stores these rows."""
    if not len(rows):
        return {node.rows_prop: MISSING}
    return {node.rows_prop: as_json(rows.tolist(), 3) if (rows % 1).any() else rows.astype(int).tolist()}


def palette_hint(node: ModelCopies, keys: str) -> str:
    return f"{keys} This large collider is updated when you leave the brush." if node.is_slow_to_shape else keys
