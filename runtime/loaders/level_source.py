"""Finds the level that a loader was given, either as a scene's path or as data."""

from typing import Any

from diorama.runtime.export.project_folding import with_project_folded_in
from diorama.runtime.level.data import FORMAT_NAME, VERSION, Level
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.open_scene import FilePath, open_valid_tree

_LOADERS = {2: "add_to_pymunk", 3: "add_to_pybullet"}


def level_from(scene: FilePath | dict[str, Any], scripts: FilePath | None, dimension: int) -> Level:
    """Raises SceneError if the scene has errors, or is not of this dimension."""
    if not isinstance(scene, dict):
        level, name = resolve_level(with_project_folded_in(open_valid_tree(scene, scripts))), scene
    elif (scene.get("format"), scene.get("version")) == (FORMAT_NAME, VERSION):
        level, name = scene, scene["name"]
    else:
        message = f"This is not a resolved level of version {VERSION}. Give a scene's path, or what `load` returns."
        raise SceneError.in_file("", "not-a-level", message)
    if (found := level["dimension"]) != dimension:
        message = f"This scene is {found}D, and {_LOADERS[dimension]} builds {dimension}D ones. Use {_LOADERS[found]}."
        raise SceneError.in_file(name, "wrong-dimension", message)
    return level
