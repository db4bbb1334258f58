"""Fills the menu bar from the registered commands, and again whenever one is added or removed."""

from collections import defaultdict

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.command import section_of
from diorama.panels.theme import plain_menu_text

# The title and order of the built-in menus. Any other submenu stands where its first command would.
_KNOWN_MENUS = {
    "File": ("&File", 10),
    "Edit": ("&Edit", 20),
    "Arrange": ("A&rrange", 40),
    "Arrange/Align": ("&Align", 250),
    "Arrange/Distribute": ("&Distribute", 260),
    "Tools": ("&Tools", 50),
    "View": ("&View", 60),
    "View/Quality": ("&Quality", 490),
    "View/Split Viewport": ("&Split Viewport", 505),
    "Physics": ("Ph&ysics", 70),
    "Physics/Change Type": ("Change &Type", 550),
    "Physics/Show": ("S&how", 560),
    "Play": ("&Play", 80),
    "Play/Speed": ("Sp&eed", 290),
    "Help": ("&Help", 99),
}
_NEW_MENU_ORDER = 90  # in the bar itself, before Help


class MenuBar(QMenuBar):
    def __init__(self, actions: EditorActions, extra_menus: list[tuple[str, int, QMenu]]) -> None:
        """`extra_menus` fill themselves, as Open Recent does. Each comes with its parent's path, and its order."""
        super().__init__()
        self._actions = actions
        self._extra_menus = extra_menus
        self._menus: dict[str, QMenu] = {}
        self._separators: list[QAction] = []
        actions.registry.on_change(self._rebuild)
        self._rebuild()

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            title = _KNOWN_MENUS[path][0] if path in _KNOWN_MENUS else plain_menu_text(path.rpartition("/")[2])
            self._menus[path] = QMenu(title, self)
            self._menus[path].menuAction().setMenuRole(QAction.MenuRole.NoRole)
        return self._menus[path]

    def _rebuild(self) -> None:
        for holder in (self, *self._menus.values()):
            for action in holder.actions():
                holder.removeAction(action)
        for separator in self._separators:
            separator.deleteLater()
        self._separators = []
        contents = self._contents()
        for path in self._menus.keys() - contents.keys() - _KNOWN_MENUS.keys():
            self._menus.pop(path).deleteLater()
        for path, orders in contents.items():
            items = sorted(orders, key=lambda action: orders[action])
            if not path:
                self.addActions(items)
                continue
            for index, action in enumerate(items):
                if index and section_of(orders[action]) != section_of(orders[items[index - 1]]):
                    self._separators.append(self.menu(path).addSeparator())
                self.menu(path).addAction(action)

    def _contents(self) -> dict[str, dict[QAction, int]]:
        """Returns the actions of each menu with their order, by the menu's path. The bar's own path is empty."""
        items = [(it.menu, it.order, self._actions[it.id]) for it in self._actions.registry]
        items += [(path, order, menu.menuAction()) for path, order, menu in self._extra_menus]
        contents: dict[str, dict[QAction, int]] = defaultdict(dict)
        for path, order, action in sorted(items, key=lambda item: item[1]):
            contents[path][action] = order
            while path:
                parent = path.rpartition("/")[0]
                contents[parent].setdefault(self.menu(path).menuAction(), _menu_order(path, order))
                path = parent
        return contents


def _menu_order(path: str, first_item_order: int) -> int:
    if path in _KNOWN_MENUS:
        return _KNOWN_MENUS[path][1]
    return first_item_order if "/" in path else _NEW_MENU_ORDER
