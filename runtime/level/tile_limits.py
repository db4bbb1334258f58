"""Refuses a level whose tile maps are too large to write out, before any time or memory goes into them."""

from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.tile_areas import covers_tiles
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.tree.scene_tree import SceneTree

MAX_TILE_PIECES = 1_000_000  # a resolved level needs about 1 GB of memory for so many
MAX_GLTF_TILES = 500_000  # glTF has no tile maps, so each tile is a quad


def require_few_tile_pieces(tree: SceneTree) -> None:
    """Raises SceneError if the tiles' collision has too many convex pieces. The tile sets must have loaded."""
    grids = {node: grid for node in tree.root.walk() if (grid := _tile_grid_of(node))}
    if sum(grid.cell_count * max(map(len, grid.shapes.pieces)) for grid in grids.values()) <= MAX_TILE_PIECES:
        return
    count = 0
    for node, grid in grids.items():
        for chunk in grid.chunks:
            raise_if_cancelled()
            if (count := count + chunk.piece_count) > MAX_TILE_PIECES:
                raise _too_large(
                    node,
                    f"An exported level's tiles may have {MAX_TILE_PIECES:,} collision shapes, and these take it past "
                    "that. Split the level, or turn off 'solid' on a map that is only scenery.",
                )


def require_few_tiles_for_gltf(tree: SceneTree) -> None:
    """Raises SceneError if the scene has too many tiles."""
    count = 0
    for node in tree.root.walk():
        if isinstance(node, TileMap2D) and (count := count + node.layout.count) > MAX_GLTF_TILES:
            raise _too_large(
                node,
                f"A glTF export may have {MAX_GLTF_TILES:,} tiles, and this map brings it to {count:,}. "
                "Split the level, or export it for Godot or as a resolved level.",
            )


def _tile_grid_of(node: Node) -> TileGrid | None:
    placed = node.shape() if isinstance(node, Body) and (isinstance(node, TileMap2D) or covers_tiles(node)) else None
    return placed.shape if placed and isinstance(placed.shape, TileGrid) else None


def _too_large(node: Node, message: str) -> SceneError:
    return SceneError([Problem(str(node.tree.scope.file.path), "error", node.path, "too-large", message)])
