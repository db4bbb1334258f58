"""Rewrites the file URLs in a scene's JSON, sharing the values that stay the same."""

from collections.abc import Callable, Iterable
from pathlib import Path

from diorama.runtime.scene.json_address import with_value
from diorama.runtime.scene.json_text import Json, with_layout_of
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import url_rebaser
from diorama.runtime.tree.files.uses import FileUse

NewUrl = Callable[[FileUse], str]


def url_after_move(scene: SceneFile, new_folder: Path) -> NewUrl:
    """Returns a function that gives the URL which leads to the same file once `scene` is in another folder."""
    rebase = url_rebaser(scene.folder, new_folder)
    return lambda use: rebase(use.url) if use.relative_to is scene else use.url


def with_new_urls(data: Json, uses: Iterable[FileUse], new_url: NewUrl) -> Json:
    """Returns a scene's JSON, or a node with its descendants, in which each of these uses has its new URL."""
    changed: dict[int, Json] = {}
    for use in uses:
        if (url := new_url(use)) != use.url:
            changed[id(use.holder)] = with_value(changed.get(id(use.holder), use.holder), use.address, url)
    if not changed:
        return data

    def rewritten(raw: Json) -> Json:
        result: Json = changed.get(id(raw), raw)
        if "children" in raw:
            children = with_layout_of(raw["children"], [rewritten(child) for child in raw["children"]])
            return with_layout_of(result, result | {"children": children})
        return result

    if "root" not in data:
        return rewritten(data)
    top: Json = changed.get(id(data), data)
    return with_layout_of(top, top | {"root": rewritten(data["root"])})


def set_new_urls(uses: Iterable[FileUse], new_url: NewUrl) -> None:
    """Gives the holders of these uses their new URLs. A holder keeps its identity, and its values are replaced."""
    for use in list(uses):
        if (url := new_url(use)) != use.url:
            key, *rest = use.address
            use.holder[key] = with_value(use.holder[key], tuple(rest), url)


def moved_scene(scene: SceneFile, uses: Iterable[FileUse], path: Path) -> SceneFile:
    """Returns a scene as it must be written at another path. `uses` are the values in it that name files."""
    return SceneFile(with_new_urls(scene.data, uses, url_after_move(scene, path.parent)), path, scene.style)
