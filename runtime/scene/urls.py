"""Finds the file URLs in a scene, and rewrites them when the scene moves to another folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from runtime.scene.jsontext import Json, laid_out_like

Convert = Callable[[str], str]

FILE_PROPS = ("model", "animation", "src", "texture")  # they may name a file directly, rather than through `assets`
INNER_OVERRIDES = "innerOverrides"


def is_remote(url: str) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", url) is not None


def located(url: str, folder: Path) -> Path | None:
    """Returns the local file that a URL leads to from a folder, or None. A Windows backslash counts as a slash."""
    if not url or is_remote(url) or "\0" in url:
        return None
    return Path(os.path.realpath(folder / url.replace("\\", "/")))


def url_of(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # on another of Windows's drives
        return file.as_posix()


def following(old_folder: Path, new_folder: Path) -> Convert:
    """Returns a converter that makes relative URLs lead to the same files from a new folder."""
    old_folder, new_folder = old_folder.resolve(), new_folder.resolve()

    def convert(url: str) -> str:
        stays = old_folder == new_folder or url.startswith("/") or Path(url).is_absolute()
        return url if stays else url_of(old_folder / url.replace("\\", "/"), new_folder)

    return convert


def with_urls(key: str, value: Json, convert: Convert) -> Json:
    """Returns the value of one key of a scene or node, with local URLs converted. Unchanged parts are shared."""

    def local(url: Json) -> Json:
        return convert(url) if isinstance(url, str) and url and not is_remote(url) else url

    def in_prop(name: str, url: Json) -> Json:
        """Converts only what looks like a file name, since a bare word may be a clip's name."""
        is_file = name in FILE_PROPS and isinstance(url, str) and re.fullmatch(r"(?!\$).*\.[a-zA-Z]\w{2,3}", url)
        return local(url) if is_file else url

    match key:
        case "instance":
            return local(value)
        case "props" | "overrides":
            return _mapped(value, in_prop)
        case "assets":
            return _mapped(value, lambda _, asset: _mapped(asset, lambda name, it: local(it) if name == "url" else it))
        case "root":
            return scene_with_urls(value, convert)
        case "children":
            return laid_out_like(value, [scene_with_urls(child, convert) for child in value])
    return _mapped(value, lambda _, props: _mapped(props, in_prop)) if key == INNER_OVERRIDES else value


def scene_with_urls(data: Json, convert: Convert) -> Json:
    """Returns a whole scene, or a node and its descendants, with local URLs converted."""
    return _mapped(data, lambda key, value: with_urls(key, value, convert))


def _mapped(container: Json, change: Callable[[str, Json], Json]) -> Json:
    if not isinstance(container, dict):
        return container
    changed = {key: change(key, value) for key, value in container.items()}
    is_same = all(changed[key] is value for key, value in container.items())
    return container if is_same else laid_out_like(container, changed)
