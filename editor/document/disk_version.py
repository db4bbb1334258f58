"""Tells whether a file still holds what it held when it was last read or written."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from diorama.runtime.scene.files import FileStamp, file_stamp, read_file
from diorama.runtime.scene.problems import SceneError


@dataclass
class DiskVersion:
    stamp: FileStamp  # while this is unchanged, the file need not be read
    digest: str = ""  # of the content, or empty if that is unknown

    @classmethod
    def of(cls, path: Path, content: bytes | None) -> "DiskVersion":
        """Returns the version of a file that has just been read or written."""
        return cls(file_stamp(path), "" if content is None else hashlib.sha256(content).hexdigest())

    @classmethod
    def read(cls, path: Path) -> "DiskVersion":
        stamp = file_stamp(path)  # taken first, so that a write during the reading is noticed later
        try:
            return cls(stamp, hashlib.sha256(read_file(path)).hexdigest())
        except SceneError:
            return cls(stamp)

    def differs_from(self, path: Path) -> bool:
        """Returns whether the file exists and holds something else. If it was only touched, the stamp follows it."""
        if file_stamp(path) in (self.stamp, None):
            return False
        current = DiskVersion.read(path)
        if not self.digest or current.digest != self.digest:
            return True
        self.stamp = current.stamp
        return False
