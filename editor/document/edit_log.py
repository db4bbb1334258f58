"""Which of a document's nodes have changed since it was opened or saved, so that autosave copies only those."""

from collections.abc import Callable
from typing import NamedTuple

from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import raw_nodes

Snapshots = dict[int, Json]  # by the `id` of the raw node, which lives as long as its document


class Draft(NamedTuple):
    """A value that a brush stroke will give to a key of a node when it ends."""

    raw: Json
    key: str
    value: Json


class EditLog:
    """Here the file's top object, which holds the settings, counts as a node."""

    def __init__(self, data: Json, base: bytes) -> None:
        self.base = base  # the text of `data` as it is now
        self.base_ids = list(map(id, numbered_nodes(data)))
        self.draft: Draft | None = None
        self.offered_draft: Callable[[], Draft] | None = None  # it is slow to make, so it waits for `accept_draft`
        self._changed: dict[int, Json] = {}
        self._recent: dict[int, Json] = {}

    def note_changed(self, *raws: Json) -> None:
        self._recent.update(zip(map(id, raws), raws, strict=True))

    def accept_draft(self) -> None:
        if make_draft := self.offered_draft:
            self.drop_draft()
            self.draft = make_draft()
            self.note_changed(self.draft.raw)

    def drop_draft(self) -> None:
        if self.draft:
            self.note_changed(self.draft.raw)
        self.draft = self.offered_draft = None

    def take_snapshots(self, from_start: bool) -> Snapshots:
        """Returns copies of the nodes that have changed since the last call, or since the start.

        Another thread may read them. They share their values with the document, which never changes one in place.
        """
        recent, self._recent = self._recent, {}
        self._changed |= recent
        snapshots = {key: _snapshot(raw) for key, raw in (self._changed if from_start else recent).items()}
        if self.draft and id(self.draft.raw) in snapshots:
            snapshots[id(self.draft.raw)][self.draft.key] = self.draft.value
        return snapshots


def numbered_nodes(data: Json) -> list[Json]:
    """Returns the top object and then the nodes, in the order that gives each its number in a recovery copy."""
    return [data, *raw_nodes(data["root"])]


def _snapshot(raw: Json) -> Json:
    copy = dict(raw)
    if isinstance(copy.get("children"), list):
        copy["children"] = copy["children"].copy()
    return copy
