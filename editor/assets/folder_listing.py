"""Lists what a project's folders hold, without hidden files and the caches of tools."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from diorama.runtime.scene.game_file import MANIFEST_NAME

_SKIPPED_NAMES = ("__pycache__", "node_modules")


def folder_entries(folder: Path, recursive: bool) -> Iterator[os.DirEntry[str]]:
    """Yields files and folders, the shallowest first. Links and folders that can't be read are not entered.

    Nor are built games, whose copies of the project's files would be mistaken for the originals.
    """
    pending = deque([str(folder)])
    while pending:
        with suppress(OSError), os.scandir(pending.popleft()) as entries:
            for entry in entries:
                if not entry.name.startswith(".") and entry.name not in _SKIPPED_NAMES:
                    if recursive and entry.is_dir(follow_symlinks=False) and not _is_built_game(entry.path):
                        pending.append(entry.path)
                    yield entry


def _is_built_game(folder: str) -> bool:
    return os.access(Path(folder, MANIFEST_NAME), os.F_OK)  # `exists` raises in a folder that can't be read
