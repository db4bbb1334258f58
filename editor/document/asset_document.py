"""A shared file that is being edited, such as a tile set or a material, and making a new one."""

import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from diorama.editor.document.scene_access import EditError
from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.assets.model import AssetError
from diorama.runtime.scene.files import (
    FileStamp,
    avoid_device_name,
    file_stamp,
    make_folder,
    read_file,
    write_atomically,
)
from diorama.runtime.scene.json_text import Json, TextStyle, parse, serialize
from diorama.runtime.scene.problems import SceneError

T = TypeVar("T")
AssetChange = Callable[[Json], Json]
AssetParser = Callable[[Json, Path], T]  # takes the JSON and its folder, and raises AssetError


class _Step(NamedTuple):
    label: str
    content: bytes  # what the file held on the other side of this step


class AssetDocument(QObject, Generic[T]):
    """Every edit is written to the file at once, so there is nothing to save.

    A change by another program is read in as one undo step. A damaged file is never written to.
    """

    changed = Signal()
    written = Signal()

    def __init__(self, path: Path, from_json: AssetParser[T], empty: T) -> None:
        super().__init__()
        self.path = path
        self.data: Json = {}  # this and `value` stay as they last were while there is an error
        self.value = empty
        self.error = ""  # why the file can't be edited
        self._from_json = from_json
        self._style = TextStyle()
        self._content: bytes | None = None  # what `data` was read from
        self._stamps: dict[Path, FileStamp] = {}
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._read()

    @property
    def undo_label(self) -> str:
        return self._done[-1].label if self._done else ""

    @property
    def redo_label(self) -> str:
        return self._undone[-1].label if self._undone else ""

    def edit(self, label: str, change: AssetChange, amends: bool = False) -> bool:
        """Applies a function to the file's JSON, and returns whether that changed it.

        It is one undo step, or with `amends` part of the last. Raises EditError, and then changes nothing.
        """
        before = self._unchanged_content()
        data = change(self.data)
        if not self._differs_from(data):
            return False
        self._write(serialize(data, self._style))
        if not (amends and self._done):
            self._done.append(_Step(label, before))
        self._undone.clear()
        self._notify()
        return True

    def take_back(self) -> None:
        """Undoes the last step, and leaves nothing to redo. Raises EditError."""
        self._step(self._done, [])

    def undo(self) -> None:
        """Raises EditError, and so does `redo`."""
        self._step(self._done, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._done)

    def check_files(self) -> None:
        """Reads the file again if it or one of its images has changed."""
        if any(file_stamp(file) != stamp for file, stamp in self._stamps.items()):
            self._read()

    def follow_moved_files(self, with_new_urls: AssetChange) -> None:
        """Call it once a move has rewritten the file. The move is no step, and no undo brings an old path back."""

        def rewritten(content: bytes) -> bytes:
            data, style = parse(content)
            new_data = with_new_urls(data)
            return content if new_data is data else serialize(new_data, style)

        for steps in (self._done, self._undone):
            steps[:] = [_Step(label, rewritten(content)) for label, content in steps]
        if self._content is not None:
            self._content, self.data = rewritten(self._content), with_new_urls(self.data)
        self.check_files()

    def _differs_from(self, data: Json) -> bool:
        return json.dumps(data) != json.dumps(self.data)  # in which the order of keys counts, and false is not 0

    def _step(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            before = self._unchanged_content()
            self._write(source[-1].content)
            target.append(_Step(source.pop().label, before))
            self._notify()

    def _notify(self) -> None:
        self.written.emit()
        self.changed.emit()

    def _unchanged_content(self) -> bytes:
        """Returns the file's bytes, which must be the ones that are shown."""
        shown = self._content
        try:
            is_same = read_file(self.path) == shown
        except SceneError:
            is_same = False
        if self.error or not is_same:
            self._read()
        if self.error:
            raise EditError(f"{self.path.name} can't be edited. {self.error}")
        if shown is None or not is_same:
            raise EditError(f"Another program changed {self.path.name}, so it was read again. Repeat your change.")
        return shown

    def _write(self, content: bytes) -> None:
        data, style = parse(content)
        try:
            value = self._from_json(data, self.path.parent)
            write_atomically(self.path, content)
        except AssetError as error:
            raise EditError(f"{self.path.name} was not changed. {error}") from None
        except SceneError as error:
            raise EditError(f"{self.path.name} was not changed. {error.cause}") from None
        self.data, self._style, self.value, self._content = data, style, value, content
        self._take_stamps()

    def _read(self) -> None:
        self._take_stamps()
        try:
            content = read_file(self.path)
            data, style = parse(content)
            self.value = self._from_json(data, self.path.parent)
        except SceneError as error:
            self.error = error.cause
        except UnicodeDecodeError:
            self.error = "It is not UTF-8 text."
        except (ValueError, AssetError) as error:
            self.error = str(error)
        else:
            if self._content is not None and self._differs_from(data):
                self._done.append(_Step("Reload", self._content))
                self._undone.clear()
            self.data, self._style, self._content, self.error = data, style, content, ""
        self.changed.emit()

    def _take_stamps(self) -> None:
        self._stamps = {file: file_stamp(file) for file in (self.path, *dependency_paths(self.path))}


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    stem = avoid_device_name(stem)
    stems = itertools.chain([stem], (f"{stem}_{count}" for count in itertools.count(2)))
    return next(path for it in stems if not os.path.lexists(path := folder / f"{it}{suffix}"))


def write_new_asset(path: Path, data: Json, from_json: AssetParser[object]) -> None:
    """Raises EditError. It never replaces a file."""
    if os.path.lexists(path):
        raise EditError(f"{path.name} exists already. Choose another name.")
    try:
        from_json(data, path.parent)
        make_folder(path.parent)
        write_atomically(path, serialize(data, TextStyle()))
    except AssetError as error:
        raise EditError(f"{path.name} was not made. {error}") from None
    except SceneError as error:
        raise EditError(f"{path.name} was not made. {error.cause}") from None
