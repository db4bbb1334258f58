"""The files of a build, as they are gathered before any is written."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Source = Path | bytes  # a file to copy, or the content itself
Progress = Callable[[float, str], None]  # takes the fraction done and the current step; it may raise Cancelled


class BuildFile(NamedTuple):
    read: Callable[[], bytes]
    is_executable: bool = False

    @classmethod
    def of(cls, source: Source, is_executable: bool = False) -> "BuildFile":
        return cls(source.read_bytes if isinstance(source, Path) else lambda: source, is_executable)


BuildFiles = dict[str, BuildFile]  # by their paths inside the build's folder, with forward slashes


def ignore_progress(fraction: float, step: str) -> None:
    pass
