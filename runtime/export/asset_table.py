"""Merges asset entries from other files into a scene's `assets`."""

import re
from collections.abc import Container
from pathlib import Path

from runtime.scene.jsontext import Json
from runtime.scene.scene_file import SceneFile
from runtime.scene.urls import following, located, with_urls


class AssetTable:
    """A scene's assets plus new entries. The scene is not changed: `added` holds the new entries."""

    def __init__(self, scene: SceneFile) -> None:
        assets = scene.data.get("assets")
        self.added: dict[str, Json] = {}
        self._folder = scene.folder
        self._held = assets if isinstance(assets, dict) else {}

    def adopt(self, key: str, entry: Json, folder: Path) -> str:
        """Adds an entry whose URL is relative to `folder`, and returns its $key. An equal entry is reused."""
        entry = with_urls("assets", {key: entry}, following(folder, self._folder))[key]
        entries = self._held | self.added
        equal = [name for name, other in entries.items() if self._meaning(other) == self._meaning(entry)]
        if equal:
            return "$" + (key if key in equal else equal[0])
        key = numbered(key, entries)
        self.added[key] = entry
        return f"${key}"

    def _meaning(self, entry: Json) -> Json:
        url = entry.get("url") if isinstance(entry, dict) else None
        return entry | {"url": located(url, self._folder) or url} if isinstance(url, str) else entry


def numbered(name: str, taken: Container[str]) -> str:
    """Returns the name, or the next one in its series that is not taken: Crate, Crate2, Crate3."""
    match = re.fullmatch(r"(.*?)(\d{0,9})", name, re.DOTALL)
    assert match is not None
    stem = match[1]
    digits = len(match[2])
    number = int(match[2] or 1)
    while name in taken:
        number += 1
        name = f"{stem}{number:0{digits}}"
    return name
