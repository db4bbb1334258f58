"""Guesses which folder holds the whole project, for the scenes that have no project file."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

_MAX_LEVELS_UP = 2


def guess_project_folder(start: Path, related: Iterable[Path], up_to_repository: bool = True) -> Path:
    """Returns the Git repository around `start`, or else the folder near it that holds the `related` files too.

    It never goes up to a folder that holds many projects, such as the user's home.
    """
    shared = [Path.home().resolve(), Path(tempfile.gettempdir()).resolve()]
    start = start.resolve()
    above = [it for it in start.parents if it != it.parent and not any(each.is_relative_to(it) for each in shared)]
    folders = [start, *above]
    if up_to_repository and (repository := next((it for it in folders if os.path.lexists(it / ".git")), None)):
        return repository
    near = folders[: _MAX_LEVELS_UP + 1]
    levels = (next((level for level, it in enumerate(near) if file.is_relative_to(it)), 0) for file in related)
    return near[max(levels, default=0)]
