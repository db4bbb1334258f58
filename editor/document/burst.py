"""Makes one undo step of the same edit repeated quickly, such as nudging with a held arrow key."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from diorama.editor.document.document import Document
from diorama.editor.document.transaction import Transaction

_PAUSE_SECONDS = 1.0  # a longer pause ends the burst


class Burst:
    def __init__(self) -> None:
        self._key = object()
        self._last_state: object = None
        self._last_time = 0.0

    @contextmanager
    def edit(self, document: Document, label: str, subject: object) -> Iterator[Transaction]:
        """Starts a transaction that joins the last one's undo step, if that had an equal subject and was just now."""
        state = (id(document), document.revision, subject)
        if state != self._last_state or time.monotonic() - self._last_time > _PAUSE_SECONDS:
            self._key = object()
        with document.begin(label, is_direct=True) as transaction:
            transaction.merge_key = self._key
            yield transaction
        self._last_state = (id(document), document.revision, subject)
        self._last_time = time.monotonic()
