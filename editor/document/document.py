"""The document of an open scene: its raw JSON, a handle for each node, and the undo history."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from diorama.editor.document.changes import SCENE_HANDLE, Change, InsertNode, MoveNode, RemoveNode, SetKey
from diorama.editor.document.disk_version import DiskVersion
from diorama.editor.document.edit_log import EditLog
from diorama.editor.document.preview import Preview
from diorama.editor.document.transaction import Transaction
from diorama.editor.document.undo import UndoHistory, UndoStep
from diorama.runtime.scene.files import file_stamp
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import CancelCheck
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import NewUrl, moved_scene, set_new_urls, url_after_move
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.siblings import SiblingSearch

EditProgress = Callable[[str], AbstractContextManager[CancelCheck | None]]  # called with an edit's label


class Document:
    """A scene's JSON. `path` is None until it is saved, but relative URLs always start from `file.path`."""

    def __init__(self, file: SceneFile, is_on_disk: bool) -> None:
        self.file = file
        self.path = file.path if is_on_disk else None
        self.history = UndoHistory()
        self.revision = 0  # increases with each change
        self.on_keys_set: Callable[[list[SetKey]], None] = lambda _: None  # given the inverses, with the old values
        self.on_structure_changed: Callable[[Change], None] = lambda _: None
        self.around_batch: Callable[[], AbstractContextManager[None]] = nullcontext  # around the outermost one
        self.edit_progress: EditProgress = lambda _: nullcontext()
        self.preview: Preview | None = None
        self._rest_depth = 0  # how many `at_rest` blocks are open
        self._transaction: Transaction | None = None
        self._is_in_batch = False
        self._siblings = SiblingSearch()
        self._raws: list[Json] = [file.data]  # by handle; removed nodes stay, since undo brings them back
        self._handles: dict[int, int] = {}
        self._parents: dict[int, int] = {}
        self._register(file.data["root"])
        self._saved_fingerprint = self._fingerprint()
        self.on_disk = DiskVersion.of(file.path, file.content)  # the file when it was last read or written
        self.edit_log = EditLog(file.data, file.content or self._saved_fingerprint.encode())

    @property
    def name(self) -> str:
        return (self.path or self.file.path).name

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    @property
    def has_open_transaction(self) -> bool:
        """Whether an edit, such as a drag, is in progress."""
        return self._transaction is not None and self._transaction.is_open

    @property
    def has_unsaved_changes(self) -> bool:
        """Whether it is modified, or will be once the edit in progress ends."""
        is_changing = self._transaction is not None and self._transaction.has_changes
        return self.is_modified or is_changing or self.edit_log.draft is not None

    @property
    def differs_from_disk(self) -> bool:
        """Whether another program has changed the file's content. For a deleted file, see `is_missing_on_disk`."""
        return self.path is not None and self.on_disk.differs_from(self.path)

    @property
    def is_missing_on_disk(self) -> bool:
        return self.path is not None and self.on_disk.stamp is not None and file_stamp(self.path) is None

    def ignore_disk_changes(self) -> None:
        """Keeps the open version and marks it as modified, so that the next save overwrites the file."""
        self.on_disk = DiskVersion.read(self.file.path)
        self._saved_fingerprint = ""
        self.history.resetClean()

    def detach_from_file(self) -> None:
        """Makes it an unsaved scene, which has no file of its own."""
        self.path = None
        self.ignore_disk_changes()

    def mark_as_saved(self, content: bytes) -> None:
        """Records that the file now holds the document, as these bytes."""
        self.file.content = content
        self._saved_fingerprint = self._fingerprint()
        self.on_disk = DiskVersion.of(self.file.path, content)
        self.edit_log = EditLog(self.file.data, content)
        self.history.setClean()

    def raw(self, handle: int) -> Json:
        return self._raws[handle]

    def handle_of(self, raw: Json) -> int:
        return self._handles[id(raw)]

    def parent_and_index(self, handle: int) -> tuple[int, int]:
        """Returns the handle of a node's parent, and the node's index among its siblings."""
        parent = self._parents[handle]
        return parent, self._siblings.index(self._raws[parent]["children"], self._raws[handle])

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Makes the changes in the block one batch, of which the editor is notified once, at its end.

        Batches may nest. A `with` block of a transaction, a rollback, an undo and a redo are batches already.
        """
        if self._is_in_batch:
            yield
            return
        with self.around_batch():
            self._is_in_batch = True
            try:
                yield
            finally:
                self._is_in_batch = False

    def set_preview(self, preview: Preview | None) -> None:
        with self.batch(), self.at_rest():
            self.preview = preview

    @property
    def shows_preview(self) -> bool:
        return self.preview is not None and not self._rest_depth

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """Hides any preview during the block, so that the nodes have the document's own values. Blocks may nest."""
        if self.preview and self.shows_preview:
            with self.batch():
                self.preview.hide()
        self._rest_depth += 1
        try:
            yield
        finally:
            self._rest_depth -= 1
            if self.preview and self.shows_preview:
                with self.batch():
                    self.preview.show()

    def begin(self, label: str, is_direct: bool = False) -> Transaction:
        """Starts a transaction. Only one can be open, so any earlier one is interrupted.

        A direct one, such as a drag, edits what the user sees. Any other finds the nodes without the preview.
        """
        if self._transaction:
            self._transaction.interrupt()
        self._transaction = Transaction(self, label, is_direct)
        return self._transaction

    @contextmanager
    def reporting_progress(self, progress: EditProgress) -> Iterator[None]:
        """Reports the progress of edits made in the block. The caller must expect EditError from any of them."""
        previous = self.edit_progress
        self.edit_progress = progress
        try:
            yield
        finally:
            self.edit_progress = previous

    def cancel_transaction(self) -> bool:
        """Cancels the open transaction. Returns whether it had any changes."""
        return self._transaction is not None and self._transaction.cancel()

    def commit_transaction(self) -> None:
        if self._transaction:
            self._transaction.commit()

    def undo(self) -> None:
        """Undoes the last step, or cancels the open transaction if that has changes."""
        if not self.cancel_transaction():
            self.history.undo()

    def redo(self) -> None:
        if not self.cancel_transaction():
            self.history.redo()

    def save(self, path: Path, finder: FileFinder) -> None:
        """Writes the scene to `path`. Raises SceneError on failure, and the document then stays modified.

        In another folder, each URL that `finder` finds is rewritten to lead to the same file.
        """
        self.commit_transaction()
        is_unchanged = path == self.path and self._fingerprint() == self._saved_fingerprint
        if is_unchanged and file_stamp(path) and not self.differs_from_disk:
            self.history.setClean()
            return
        changes_folder = path.parent != self.file.folder
        content = moved_scene(self.file, finder.in_scene() if changes_folder else (), path).write()
        if changes_folder:
            self._rewrite_urls(finder, url_after_move(self.file, path.parent))
        self.path = self.file.path = path
        self.mark_as_saved(content)

    def follow_moved_files(self, path: Path, finder: FileFinder, new_url: NewUrl) -> None:
        """Takes the path and the URLs that a move of files has already given to the scene on disk."""
        was_as_saved = self._fingerprint() == self._saved_fingerprint
        self._rewrite_urls(finder, new_url)
        self.file.path = path
        self.path = path if self.path else None
        self._saved_fingerprint = self._fingerprint() if was_as_saved else ""
        self.edit_log.note_changed(self.file.data, *raw_nodes(self.file.data["root"]))
        self.revision += 1

    def apply_all(self, changes: list[Change]) -> list[Change]:
        with self.batch(), self.at_rest():
            return list(map(self.apply, changes))

    def apply(self, change: Change) -> Change:
        """Applies a change and returns its inverse. Only transactions may call this."""
        if not self._is_in_batch or self.shows_preview:
            return self.apply_all([change])[0]
        inverse: Change
        match change:
            case SetKey():
                return self.set_keys([change])[0]
            case InsertNode(parent, index, raw):
                inverse = RemoveNode(self._register(raw))
                self._link(self.handle_of(raw), parent, index)
                self.edit_log.note_changed(*raw_nodes(raw))
            case RemoveNode(handle):
                inverse = InsertNode(*self._unlink(handle), self._raws[handle])
            case MoveNode(handle, parent, index):
                inverse = MoveNode(handle, *self._unlink(handle))
                self._link(handle, parent, index)
        self.revision += 1
        self.on_structure_changed(change)
        return inverse

    def set_keys(self, changes: list[SetKey]) -> list[SetKey]:
        """Like `apply`, for one change to each of many nodes."""
        if not self._is_in_batch or self.shows_preview:
            with self.batch(), self.at_rest():
                return self.set_keys(changes)
        inverses = list(map(self._set_key, changes))
        self.edit_log.note_changed(*(self._raws[it.handle] for it in changes))
        self.revision += len(changes)
        self.on_keys_set(inverses)
        return inverses

    def _rewrite_urls(self, finder: FileFinder, new_url: NewUrl) -> None:
        """Rewrites the URLs in deleted nodes and the undo history too, so that undo restores paths that still work."""

        def files_in(handle: int, raw: Json) -> Iterator[FileUse]:
            return finder.in_settings(raw) if handle == SCENE_HANDLE else finder.in_node(raw)

        def rewritten_value(change: SetKey) -> Json:
            raw = self._raws[change.handle] | {change.key: change.value}
            set_new_urls((it for it in files_in(change.handle, raw) if it.address[0] == change.key), new_url)
            return raw[change.key]

        for step in map(self.history.command, range(self.history.count())):
            assert isinstance(step, UndoStep)
            step.replace_values(rewritten_value)
        set_new_urls((use for handle, raw in enumerate(self._raws) for use in files_in(handle, raw)), new_url)

    def _set_key(self, change: SetKey) -> SetKey:
        raw, key = self._raws[change.handle], change.key
        old = raw.get(key, MISSING)
        if change.value is MISSING:
            index = 0 if old is MISSING else list(raw).index(key)
            raw.pop(key, None)
            return SetKey(change.handle, key, old, index)
        raw[key] = change.value
        if old is MISSING:
            for later in list(raw)[change.index : -1]:  # moves these keys behind the new one
                raw[later] = raw.pop(later)
        return SetKey(change.handle, key, old)

    def _link(self, handle: int, parent: int, index: int) -> None:
        self._raws[parent]["children"].insert(index, self._raws[handle])
        self._parents[handle] = parent
        self.edit_log.note_changed(self._raws[parent])

    def _unlink(self, handle: int) -> tuple[int, int]:
        parent, index = self.parent_and_index(handle)
        del self._raws[parent]["children"][index]
        self.edit_log.note_changed(self._raws[parent])
        return parent, index

    def _register(self, root: Json) -> int:
        nodes = list(raw_nodes(root))
        for raw in nodes:
            if id(raw) not in self._handles:
                self._handles[id(raw)] = len(self._raws)
                self._raws.append(raw)
        for raw in nodes:
            for child in raw.get("children", ()):
                self._parents[self.handle_of(child)] = self.handle_of(raw)
        return self.handle_of(root)

    def _fingerprint(self) -> str:
        return json.dumps(self._raws[SCENE_HANDLE])
