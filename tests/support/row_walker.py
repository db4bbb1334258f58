"""Visits the rows of a real inspector, performs their gestures, and checks what each one did."""

import copy
import json
from contextlib import contextmanager

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from diorama.editor.document.property_layers import effective_value
from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.rows import ADD_ITEM
from diorama.editor.operations.block_edits import SCALE_ADDRESS, is_resized_by_scale
from diorama.runtime.scene.fields.containers import ListOf, MapOf, OptionalRecord, Record, Variant
from diorama.runtime.scene.json_address import as_json, format_address
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import SETTINGS
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.row_gestures import gestures_for


def declared_paths(field, path=""):
    """Yields the path of each value that a user can set, such as `collider(box).size` or `wheels.*.radius`."""
    if field.kept:
        return
    if isinstance(field, Record):
        if isinstance(field, OptionalRecord):
            yield path
        for name, inner in field.fields.items():
            yield from declared_paths(inner, f"{path}.{name}")
    elif isinstance(field, Variant):
        yield path
        for name, case in field.cases.items():
            yield from declared_paths(case, f"{path}({name})")
    elif isinstance(field, MapOf):
        yield from declared_paths(field.item, f"{path}.*")
    else:
        yield path
        if isinstance(field, ListOf) and isinstance(field.item, Record | Variant):
            yield from declared_paths(field.item, f"{path}.*")


class RowWalker:
    """Performs each gesture of each row and checks it. Before undoing one, it visits the rows that it revealed."""

    def __init__(self, session, inspector):
        self.session = session
        self.inspector = inspector
        self.edited_scene = session.scenes.current
        self.document = self.edited_scene.document
        self._exercised = set()
        self._visited = set()

    def walk(self, *paths):
        """Selects these nodes and visits their rows. With no paths it visits the scene's settings."""
        self.edited_scene.selection.set(map(self.edited_scene.tree.find, paths))
        settle()
        self.visit_new_rows()

    def missed_paths(self):
        """Returns the paths of the selection's declared fields that no gesture has changed."""
        return set(declared_paths(self.declaration())) - self._exercised

    def visit_new_rows(self):
        own_rows = (row for row in self.inspector.rows if not (row.is_of_visual or row.extra))  # walked as nodes
        new_rows = {self.identity(row): row for row in own_rows if self.identity(row) not in self._visited}
        self._visited.update(new_rows)
        for row in new_rows.values():
            for index in range(len(self.gestures(row))):
                for gesture in self.gestures(row)[index : index + 1]:
                    self.try_gesture(row, gesture)

    def gestures(self, row):
        """Returns a row's gestures afresh, since an earlier one may have replaced its widget."""
        if row.address == SCALE_ADDRESS and any(map(is_resized_by_scale, self.inspector.nodes)):
            return []
        can_edit = self.inspector.scene.can_edit(self.inspector.node, row.address)
        return gestures_for(self.inspector.rows[row]) if can_edit else []

    def identity(self, row):
        """Returns a key that is equal for rows that need only one visit. A toggle is visited as off and as on."""
        return self.path_of(row.address), row.definition, row.parts, row.is_toggle and (row.value,)

    def try_gesture(self, row, gesture):
        file_before, steps_before = self.file_text(), self.document.history.index()
        with self.described(gesture):
            self.perform(row, gesture)
            assert self.document.history.index() == steps_before + 1
            assert self.file_text() != file_before
            assert same_value(self.values(gesture.address, self.reopened_tree()), self.values(gesture.address))
            self.visit_new_rows()
            self.document.undo()
            settle()
            assert self.file_text() == file_before

    def perform(self, row, gesture):
        self._exercised |= {self.path_of(row.address), self.path_of(gesture.address)}
        before = self.values(gesture.address)
        gesture.perform()
        settle()
        after = self.values(gesture.address)
        assert not same_value(before, after)
        assert all(map(gesture.is_expected, before, after)), (before, after)
        assert gesture.is_shown()

    @contextmanager
    def described(self, gesture):
        try:
            yield
        except Exception as error:
            error.add_note(f"{self.inspector.nodes} {format_address(gesture.address)}: {gesture.name}")
            raise

    def values(self, address, tree=None):
        tree = tree or self.inspector.scene.tree
        nodes = [tree.find(it.path) for it in self.inspector.nodes] or [None]
        return [as_json(effective_value(tree, it, address)) for it in nodes]

    def file_text(self):
        return json.dumps(self.document.file.data)

    def reopened_tree(self):
        return TreeBuilder(SceneFile(json.loads(self.file_text()), self.document.file.path)).tree

    def declaration(self):
        """Returns one record of all that is declared for the selected node, or for the scene."""
        selected, dimension = self.inspector.node, self.edited_scene.tree.dimension
        if selected is None:
            return SETTINGS[dimension]
        script = {"props": selected.behavior.props(dimension)} if selected.behavior else {}
        return Record("", {"props": Record("", selected.fields), "script": Record("", script)})

    def path_of(self, address):
        """Returns an address in the form that `declared_paths` gives."""
        field, path = self.declaration(), ""
        for depth, step in enumerate(address):
            if isinstance(field, Variant):
                name = self.values(address[:depth])[-1][field.tag]
                field, path = field.cases[name], f"{path}({name})"
            if isinstance(field, ListOf | MapOf):
                field, path = field.item, f"{path}.*"
            else:
                field, path = field and field.fields.get(step), f"{path}.{step}"
        return path


class SampleWalker(RowWalker):
    """Visits only one row of each kind."""

    def identity(self, row):
        declared = row.definition
        kind = type(declared), type(getattr(declared, "item", None)), type(self.inspector.rows[row].editor)
        return kind, tuple(map(type, row.address)), row.value is MIXED, bool(row.value), declared is ADD_ITEM


class PrefabWalker(SampleWalker):
    """Also checks that Revert takes back each override."""

    def perform(self, row, gesture):
        before, had_overrides = self.values(gesture.address), self.document.history.canUndo()
        super().perform(row, gesture)
        widget = self.inspector.rows.get(row)
        if widget and widget.editor.row.is_override and not had_overrides:
            widget.reset.click()
            assert same_value(self.values(gesture.address), before)
            self.document.undo()
            settle()


class PlayWalker(SampleWalker):
    """Edits a running game, which has no undo. After each gesture, Keep must give the document the game's values."""

    def gestures(self, row):
        return super().gestures(row) if row in self.inspector.rows else []  # an earlier gesture may have hidden it

    def try_gesture(self, row, gesture):
        file_before = self.file_text()
        with self.described(gesture):
            self.perform(row, gesture)
            assert self.file_text() == file_before
            changes = copy.copy(self.session.play_mode.changes)  # Keep forgets them, and more are to follow
            changes.keep(changes.property_changes)
            prop = gesture.address[: gesture.address.index("props") + 2]
            assert same_value(self.values(prop, self.reopened_tree()), self.values(prop))
            self.document.undo()
            assert self.file_text() == file_before
            self.visit_new_rows()


def settle():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
