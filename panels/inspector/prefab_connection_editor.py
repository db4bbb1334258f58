"""The row of a connection that belongs to an instance's prefab. A click on it opens the prefab."""

from typing import Any

from diorama.editor.wiring.lookup import prefab_connections_of
from diorama.editor.wiring.summaries import ConnectionSummary
from diorama.panels.inspector.connection_editors import SummaryButton
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import plain_tooltip
from diorama.runtime.scene.fields.field import Field


class PrefabConnectionEditor(FieldEditor):
    has_label = False
    is_full_width = is_read_only = True

    def build(self, declared: Field[Any]) -> None:
        self.button = SummaryButton("mdi6.movie-open-outline", "dim")
        self.button.clicked.connect(self._open_prefab)
        self._layout.addWidget(self.button)

    def show_value(self, value: tuple[ConnectionSummary, str]) -> None:
        summary, file_name = value
        self.button.show_summary(
            summary._replace(details=", ".join(filter(None, (summary.details, "from the prefab"))))
        )
        self.button.setToolTip(plain_tooltip(f"{summary}\nClick to open {file_name}, where it can be changed."))
        self.button.setEnabled(not self.context.session.play_mode.run)

    def _open_prefab(self) -> None:
        """Opens the prefab with the connection's emitter selected, so that the inspector lists it."""
        scenes, node, index = self.context.session.scenes, self.context.node, self.row.address[-1]
        assert node and isinstance(index, int)
        connection = prefab_connections_of(node)[index]
        path = connection.scope.file.path
        scenes.open_requested.emit(path)
        if (tab := scenes.tab_of(path)) and (emitter := tab.tree.find(connection.declared["from"])):
            tab.selection.set([emitter])
