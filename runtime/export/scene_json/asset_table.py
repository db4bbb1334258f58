"""Merges asset entries from other files into a scene's `assets`."""

import re
from collections.abc import Container
from pathlib import Path

from diorama.runtime.scene.json_address import with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import ASSET
from diorama.runtime.scene.urls import resolve_url, url_rebaser
from diorama.runtime.tree.files.uses import files_in_value


class AssetTable:
    """A scene's assets plus new entries. The scene is not changed: `added` holds the new entries."""

    def __init__(self, scene: SceneFile) -> None:
        assets = scene.data.get("assets")
        self.added: dict[str, Json] = {}
        self._folder = scene.folder
        self._existing = assets if isinstance(assets, dict) else {}

    def import_entry(self, key: str, entry: Json, folder: Path) -> str:
        """Adds an entry whose URL is relative to `folder`, and returns its $key. An equal entry is reused."""
        for found in files_in_value(ASSET, entry, ()):
            entry = with_value(entry, found.address, url_rebaser(folder, self._folder)(found.url))
        entries = self._existing | self.added
        equal = [name for name, other in entries.items() if self._resolved(other) == self._resolved(entry)]
        if equal:
            return "$" + (key if key in equal else equal[0])
        key = unique_name(key, entries)
        self.added[key] = entry
        return f"${key}"

    def _resolved(self, entry: Json) -> Json:
        url = entry.get("url") if isinstance(entry, dict) else None
        return entry | {"url": resolve_url(url, self._folder) or url} if isinstance(url, str) else entry


def unique_name(name: str, taken: Container[str]) -> str:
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
