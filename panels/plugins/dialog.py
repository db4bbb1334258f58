"""The Plug-ins dialog, which lists each plug-in with its source and state, and switches it on and off."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.plugins.manager import PluginManager
from diorama.editor.plugins.plugin import Plugin, PluginState
from diorama.editor.plugins.sources import PLUGIN_FOLDER_NAME, FileSource
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import COLORS
from diorama.panels.widgets.common import CheckBox, DeferredCall, configured

_STATE_COLORS = {
    PluginState.ON: "go",
    PluginState.OFF: "dim",
    PluginState.UNTRUSTED: "warning",
    PluginState.FAILED: "error",
}
_NOTE = (
    f"Plug-ins come from installed packages, and from the {PLUGIN_FOLDER_NAME} folder beside the scene. "
    "They can do anything that you can on this computer."
)


class PluginsDialog(QDialog):
    def __init__(self, parent: QWidget, plugins: PluginManager) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Plug-ins")
        self._manager = plugins
        self._listed: list[Plugin] = []
        self.switches: list[CheckBox] = []
        self.list = configured(QTreeWidget(), objectName="list", rootIsDecorated=False, headerHidden=True)
        self.list.setColumnCount(4)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._show_details)
        self.details = configured(QPlainTextEdit(readOnly=True), objectName="prose")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.reload = buttons.addButton("&Reload All", QDialogButtonBox.ButtonRole.ResetRole)
        self.reload.clicked.connect(plugins.reload)
        self.show_folder = buttons.addButton("Show &Folder", QDialogButtonBox.ButtonRole.ResetRole)
        self.show_folder.clicked.connect(self._show_folder)
        layout = QVBoxLayout(self)
        layout.addWidget(note_label(_NOTE))
        layout.addWidget(self.list, 1)
        layout.addWidget(self.details, 1)
        layout.addWidget(buttons)
        buttons.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
        self.resize(600, 440)
        self._deferred_refresh = DeferredCall(self._refresh, self)  # a check box must outlive its own click
        plugins.changed.connect(self._request_refresh)
        self._refresh()

    @property
    def _selected(self) -> Plugin | None:
        row = self.list.currentIndex().row()
        return self._listed[row] if 0 <= row < len(self._listed) else None

    def _request_refresh(self) -> None:
        self._deferred_refresh.request()

    def _refresh(self) -> None:
        selected_key = self._selected.source.key if self._selected else ""
        self.list.clear()
        self._listed, self.switches = self._manager.all, []
        for plugin in self._listed:
            item = QTreeWidgetItem(self.list, ["", plugin.name, f"{plugin.source.origin}    ", plugin.state.value])
            item.setForeground(2, QColor(COLORS["dim"]))
            item.setForeground(3, QColor(COLORS[_STATE_COLORS[plugin.state]]))
            switch = CheckBox("", plugin.state is not PluginState.OFF)
            switch.setMinimumHeight(0)
            switch.setAccessibleName(plugin.name)
            switch.clicked.connect(lambda on, plugin=plugin, item=item: self._switch(plugin, item, on))
            self.list.setItemWidget(item, 0, switch)
            self.switches.append(switch)
            if plugin.source.key == selected_key or self.list.currentItem() is None:
                self.list.setCurrentItem(item)
        self._show_details()

    def _switch(self, plugin: Plugin, item: QTreeWidgetItem, on: bool) -> None:
        self.list.setCurrentItem(item)
        if plugin in self._manager.all:
            self._manager.switch(plugin, on)

    def _show_details(self) -> None:
        plugin = self._selected
        self.details.setPlainText(_describe(plugin) if plugin else "")
        self.show_folder.setEnabled(plugin is not None and isinstance(plugin.source, FileSource))

    def _show_folder(self) -> None:
        """Opens the plug-in's folder. It never opens the file, since some desktops open a Python file by running it."""
        source = self._selected.source if self._selected else None
        if isinstance(source, FileSource) and not QDesktopServices.openUrl(QUrl.fromLocalFile(str(source.file.parent))):
            self.details.appendPlainText(f"\nNo file manager opened {source.file.parent}")


def _describe(plugin: Plugin) -> str:
    match plugin.state:
        case PluginState.FAILED:
            state = f"{plugin.error}\n\nIt does nothing until it is reloaded."
        case PluginState.UNTRUSTED:
            state = "It won't run until you trust the scene's folder, which the File menu does."
        case PluginState.OFF:
            state = "It is switched off."
        case PluginState.ON:
            added = [f"{kind.capitalize()}s: {', '.join(ids)}" for kind, ids in plugin.added.items()]
            state = "\n".join(added) or "It has added no tool, command, dock, check or field editor."
    return f"{plugin.source.location}\n\n{state}"
