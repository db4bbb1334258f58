"""Transactions: changes that apply immediately, and are then committed as one undo step or cancelled."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import TracebackType
from typing import TYPE_CHECKING

from diorama.editor.document.changes import SCENE_HANDLE, Change, InsertNode, MoveNode, RemoveNode, SetKey
from diorama.editor.document.custom_overrides import are_reordered
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.undo import UndoStep
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import MISSING, Address, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import CancelCheck
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.scene.values import same_value

if TYPE_CHECKING:
    from diorama.editor.document.document import Document

# A new key goes before the first of these that follows it, which is how scene files are usually ordered.
_SETTINGS_ORDER = ("dimension", "name", "environment", "physics", "input", "autoloads", "assets", "root", "connections")
_NODE_ORDER = ("name", "type", "groups", "props", "overrides", INNER_OVERRIDES, "script", "children")


class Transaction:
    """One edit in progress. Changes after it ends are ignored, so a drag interrupted by Undo or Delete is harmless."""

    def __init__(self, document: Document, label: str, is_direct: bool) -> None:
        self.is_open = True
        self.merge_key: object = None  # see UndoStep
        self._document = document
        self._label = label
        self._inverses: list[Change] = []
        self._savepoint_index = 0
        self._replaced: set[tuple[int, str]] = set()
        self._batch_stack = ExitStack()
        self._progress_stack = ExitStack()
        self._poll_cancel: CancelCheck | None = None
        self._rest_stack = ExitStack()
        if not is_direct:
            self._rest_stack.enter_context(document.at_rest())

    def __enter__(self) -> Transaction:
        self._batch_stack.enter_context(self.batch())
        self._progress_stack.enter_context(self.reporting_progress())
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        with self._batch_stack:
            self._progress_stack.close()
            if error:
                self.cancel()
            else:
                self.commit()

    def batch(self) -> AbstractContextManager[None]:
        """Makes the changes in the block one batch. Use it for each step of a transaction that stays open."""
        return self._document.batch()

    @contextmanager
    def reporting_progress(self) -> Iterator[None]:
        """Reports progress during a long edit. If the user presses Cancel, the next change raises EditError."""
        with self._document.edit_progress(self._label) as self._poll_cancel:
            try:
                yield
            finally:
                self._poll_cancel = None

    def raise_if_cancelled(self) -> None:
        """Raises EditError if the user pressed Cancel. Call it during long work that makes no changes."""
        if self._poll_cancel and self._poll_cancel():
            raise EditError(f"{self._label} was cancelled.")

    @property
    def has_changes(self) -> bool:
        return self.is_open and bool(self._inverses)

    @property
    def has_changed_structure(self) -> bool:
        """Whether it has added, removed or moved a node."""
        return not all(isinstance(it, SetKey) for it in self._inverses)

    def without_intercepted(self, address: Address, values: Mapping[Node, Json]) -> Mapping[Node, Json]:
        """Offers new values to the preview, if one is shown. Returns those that are still to be written."""
        preview = self._document.preview
        return preview.intercept(self, address, values) if preview and self._document.shows_preview else values

    def set(self, handle: int, address: Address, value: Json) -> None:
        """Sets a value. MISSING removes it, along with the node's top-level key if that is left empty."""
        self.set_each([(handle, address, value)])

    def set_each(self, entries: Iterable[tuple[int, Address, Json]]) -> None:
        """Sets one value on each of many nodes. That takes half as long as calling `set` for each."""
        changes = []
        for handle, address, value in entries:
            key = str(address[0])
            old = self._document.raw(handle).get(key, MISSING)
            new = with_value(old, address[1:], value)
            if new is not old:
                changes.append(SetKey(handle, key, MISSING if value is MISSING and new == {} else new))
        self._set_keys(changes)

    def rollback(self) -> None:
        """Undoes every change since the start or the last `savepoint`, and stays open."""
        if self.is_open:
            undone = self._inverses[self._savepoint_index :]
            self._inverses = self._inverses[: self._savepoint_index]
            self._document.apply_all(undone[::-1])
        self._replaced = set()

    def savepoint(self) -> None:
        """Makes `rollback` return to this point. Only `cancel` undoes the earlier changes."""
        self._savepoint_index = len(self._inverses)
        self._replaced = set()

    def insert(self, parent: int, index: int, raw: Json) -> None:
        self._ensure_children(parent)
        self._apply_and_record(InsertNode(parent, index, raw))

    def remove(self, handle: int) -> None:
        parent = self._document.parent_and_index(handle)[0]
        self._apply_and_record(RemoveNode(handle))
        self._drop_empty_children(parent)

    def move(self, handle: int, parent: int, index: int) -> None:
        old_location = self._document.parent_and_index(handle)
        if old_location != (parent, index):
            self._ensure_children(parent)
            self._apply_and_record(MoveNode(handle, parent, index))
            self._drop_empty_children(old_location[0])

    def commit(self) -> None:
        if self.is_open and not any(map(self._made_a_difference, self._inverses)):
            self.cancel()
        if self.is_open:
            self.is_open = False
            self._rest_stack.close()
            self._document.history.push(UndoStep(self._label, self._inverses, self._document.apply_all, self.merge_key))

    def interrupt(self) -> None:
        """Ends this transaction because another is starting.

        One with a savepoint is committed, since the other may use the nodes that it created. Any other is cancelled.
        """
        if self._savepoint_index:
            self.commit()
        else:
            self.cancel()

    def cancel(self) -> bool:
        """Undoes every change and ends the transaction. Returns whether there were any changes."""
        had_changes = self.has_changes
        self._savepoint_index = 0
        self.rollback()
        self.is_open = False
        self._rest_stack.close()
        return had_changes

    def _made_a_difference(self, inverse: Change) -> bool:
        if not isinstance(inverse, SetKey):
            return True
        value = self._document.raw(inverse.handle).get(inverse.key, MISSING)
        return not same_value(value, inverse.value) or are_reordered(value, inverse.value)

    def _ensure_children(self, parent: int) -> None:
        if "children" not in self._document.raw(parent):
            self._set_keys([SetKey(parent, "children", [])])

    def _drop_empty_children(self, parent: int) -> None:
        if not self._document.raw(parent)["children"]:
            self._set_keys([SetKey(parent, "children", MISSING)])

    def _set_keys(self, changes: list[SetKey]) -> None:
        if not (self.is_open and changes):
            return
        self.raise_if_cancelled()
        for change in changes:
            if change.key not in (raw := self._document.raw(change.handle)):
                change.index = _index_for_new_key(raw, change)
        for change, inverse in zip(changes, self._document.set_keys(changes), strict=True):
            # A drag replaces one value many times, and undo needs only the first.
            replaced = (change.handle, change.key)
            if replaced not in self._replaced or change.value is MISSING or inverse.value is MISSING:
                self._replaced.add(replaced)
                self._inverses.append(inverse)

    def _apply_and_record(self, change: Change) -> None:
        if self.is_open:
            self.raise_if_cancelled()
            self._inverses.append(self._document.apply(change))


def _index_for_new_key(raw: Json, change: SetKey) -> int:
    order = _SETTINGS_ORDER if change.handle == SCENE_HANDLE else _NODE_ORDER
    later = order[order.index(change.key) + 1 :] if change.key in order else ()
    return next((index for index, name in enumerate(raw) if name in later), len(raw))
