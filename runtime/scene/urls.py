"""Finds the file URLs in a scene, and rewrites them when the scene moves to another folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from diorama.runtime.scene.json_text import Json, with_layout_of

UrlConverter = Callable[[str], str]

FILE_PROPS = ("model", "animation", "src", "texture")  # they may name a file directly, rather than through `assets`
INNER_OVERRIDES = "innerOverrides"


def is_remote(url: str) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", url) is not None


def resolve_url(url: str, folder: Path) -> Path | None:
    """Returns the local file that a URL leads to from a folder, or None. A Windows backslash counts as a slash."""
    if not url or is_remote(url) or "\0" in url:
        return None
    return Path(os.path.realpath(folder / url.replace("\\", "/")))


def url_of(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # on another of Windows's drives
        return file.as_posix()


def url_rebaser(old_folder: Path, new_folder: Path) -> UrlConverter:
    """Returns a converter that makes relative URLs lead to the same files from a new folder."""
    old_folder, new_folder = old_folder.resolve(), new_folder.resolve()

    def convert(url: str) -> str:
        stays = old_folder == new_folder or url.startswith("/") or Path(url).is_absolute()
        return url if stays else url_of(old_folder / url.replace("\\", "/"), new_folder)

    return convert


def with_converted_urls(key: str, value: Json, convert: UrlConverter) -> Json:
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
            return _map_values(value, in_prop)
        case "assets":
            return _map_values(
                value, lambda _, asset: _map_values(asset, lambda name, it: local(it) if name == "url" else it)
            )
        case "root":
            return scene_with_converted_urls(value, convert)
        case "children":
            return with_layout_of(value, [scene_with_converted_urls(child, convert) for child in value])
    return _map_values(value, lambda _, props: _map_values(props, in_prop)) if key == INNER_OVERRIDES else value


def scene_with_converted_urls(data: Json, convert: UrlConverter) -> Json:
    """Returns a whole scene, or a node and its descendants, with local URLs converted."""
    return _map_values(data, lambda key, value: with_converted_urls(key, value, convert))


def _map_values(container: Json, change: Callable[[str, Json], Json]) -> Json:
    if not isinstance(container, dict):
        return container
    changed = {key: change(key, value) for key, value in container.items()}
    is_same = all(changed[key] is value for key, value in container.items())
    return container if is_same else with_layout_of(container, changed)
