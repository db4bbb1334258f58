"""Every command of the editor, by name. Menus, toolbars, shortcuts and the palette are made from these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QApplication

from editor import arranging, clipboard, copying, prefabs, solids, structure, surfaces, views
from editor.placing import placeable_suffixes
from panels.dialogs.common import choose_asset
from panels.dialogs.connection import ConnectionDialog
from panels.dialogs.palette import CommandPalette, ShortcutList
from panels.dialogs.repeat import RepeatDialog
from runtime.nodes.cameras import Camera
from runtime.nodes.node import Node
from runtime.render.inspection import Layer
from runtime.render.quality import Quality

if TYPE_CHECKING:
    from panels.window import EditorWindow

ALIGNMENTS = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}

_SIDE_KEYS = {"Top": "7", "Front": "1", "Right": "3", "Bottom": "Alt+7", "Back": "Alt+1", "Left": "Alt+3"}
_LAYER_TEXTS = {
    Layer.STATIC: "Static Bodies",
    Layer.DYNAMIC: "Dynamic Bodies",
    Layer.CHARACTER: "Characters",
    Layer.AREA: "Areas",
    Layer.JOINTS: "Joints and Wheels",
    Layer.CONTACTS: "Contact Points and Normals",
    Layer.VELOCITIES: "Velocities",
    Layer.ASLEEP: "Sleeping Bodies",
    Layer.OCCUPIED: "Occupied Areas",
}

Test = Callable[[], object]


class Command(NamedTuple):
    """`keys` lists shortcuts with "; " between them."""

    text: str
    icon: str
    keys: str
    run: Callable[[], object]
    enabled: Test = lambda: True
    checked: Test | None = None
    color: str = "text"


Commands = dict[str, Command]


class CommandTable:
    def __init__(self, window: EditorWindow) -> None:
        self._window = window
        self._session = window.session
        families = (self._files, self._edits, self._arranging, self._prefabs, self._tools, self._views, self._physics)
        self.commands = {name: command for family in (*families, self._playing) for name, command in family().items()}

    def _files(self) -> Commands:
        window, files, session = self._window, self._window.files, self._session

        def turn_tabs(by: int) -> None:
            tabs = session.workspaces
            session.switch_to(tabs[(tabs.index(session.workspace) + by) % len(tabs)])

        def has_tabs() -> bool:
            return len(session.workspaces) > 1

        return {
            "new_3d": Command("New &3D Scene", "cube-outline", "Ctrl+N", partial(files.new, 3)),
            "new_2d": Command("New &2D Scene", "square-outline", "Ctrl+Shift+N", partial(files.new, 2)),
            "open": Command("&Open…", "folder-open-outline", "Ctrl+O", files.open),
            "save": Command("&Save", "content-save-outline", "Ctrl+S", files.save),
            "save_as": Command("Save &As…", "content-save-edit-outline", "Ctrl+Shift+S", files.save_as),
            "export": Command("&Export…", "export-variant", "Ctrl+E", files.export),
            "export_again": Command(
                "Export A&gain", "", "Ctrl+Shift+E", files.export_again, lambda: files.has_exported
            ),
            "next_tab": Command("&Next Scene", "", "Ctrl+Tab", partial(turn_tabs, 1), has_tabs),
            "last_tab": Command("Pre&vious Scene", "", "Ctrl+Shift+Tab", partial(turn_tabs, -1), has_tabs),
            "close": Command("&Close Scene", "close", "Ctrl+W", lambda: window.close_tab(session.workspace)),
            "quit": Command("&Quit", "exit-to-app", "Ctrl+Q", window.close),
            "palette": Command("&Command Palette…", "magnify", "Ctrl+Shift+P", partial(CommandPalette, window)),
            "shortcuts": Command("&Shortcuts", "keyboard-outline", "F1", partial(ShortcutList, window)),
            "welcome": Command("&Welcome", "home-outline", "", window.stage.show_welcome, self._editing),
        }

    def _edits(self) -> Commands:
        window, session, on, movable = self._window, self._session, self._on_selection, self._movable

        def copy() -> None:
            QApplication.clipboard().setText(clipboard.copy_text(self._nodes))

        def cut() -> None:
            copy()
            structure.delete(session.workspace, self._nodes, "Cut")

        def paste(as_child: bool) -> None:
            workspace, node = session.workspace, session.workspace.selection.primary or session.workspace.tree.root
            parent = node if as_child else clipboard.parent_beside(node)
            clipboard.paste(workspace, QApplication.clipboard().text(), parent, keep_world_pose=not as_child)

        def place() -> None:
            suffixes = placeable_suffixes(session.workspace.tree.dimension)
            if file := choose_asset(window, "Place a File", window.assets.folder, suffixes):
                window.viewport.place([file])

        def connect() -> None:
            ConnectionDialog(window, session.workspace, session.workspace.selection.primary).open()

        def history(can: str) -> Test:
            return lambda: self._editing() and getattr(session.workspace.document.history, can)()

        return {
            "undo": Command("&Undo", "undo", "Ctrl+Z", lambda: session.workspace.document.undo(), history("canUndo")),
            "redo": Command(
                "&Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", lambda: session.workspace.document.redo(), history("canRedo")
            ),
            "add": Command("&Add…", "plus", "Ctrl+A", window.pop_up_add_menu, self._editing, color="go"),
            "place": Command("Place a &File…", "file-plus-outline", "Ctrl+Shift+A", place, self._editing),
            "cut": Command("Cu&t", "content-cut", "Ctrl+X", cut, movable),
            "copy": Command("&Copy", "content-copy", "Ctrl+C", copy, movable),
            "paste": Command("&Paste", "content-paste", "Ctrl+V", partial(paste, False), self._editing),
            "paste_inside": Command("Paste as C&hild", "", "Ctrl+Shift+V", partial(paste, True), self._owning),
            "connect": Command("C&onnect a Signal…", "connection", "Ctrl+K", connect, self._editing),
            "rename": Command("Re&name", "form-textbox", "F2", window.rename_selected, self._owning),
            "duplicate": Command("Dup&licate", "content-duplicate", "Ctrl+D", on(copying.duplicate), movable),
            "delete": Command("&Delete", "delete-outline", "Del", on(structure.delete), movable),
            "filter": Command("F&ind in the Tree", "magnify", "Ctrl+F", window.find_in_tree),
            "settings": Command("Scene &Settings", "cog-outline", "", lambda: session.workspace.selection.set([])),
        }

    def _arranging(self) -> Commands:
        session, on, some = self._session, self._on_selection, self._applies

        def repeat() -> None:
            dialog = RepeatDialog(self._window.viewport, session.workspace)
            dialog.exec()
            dialog.deleteLater()

        def lock() -> None:
            session.workspace.toggle_lock(self._nodes)

        def are_locked() -> bool:
            return bool(self._nodes) and session.workspace.locked.issuperset(session.workspace.selection.keys)

        def posable(fewest: int, axis: int = 0) -> Test:
            return lambda: self._editing() and axis < session.workspace.tree.dimension and len(self._nodes) >= fewest

        hideable = some(lambda nodes: any("visible" in node.fields for node in nodes))
        commands = {
            "group": Command("&Group", "group", "Ctrl+G", on(arranging.group), self._movable),
            "ungroup": Command(
                "&Ungroup", "ungroup", "Ctrl+Shift+G", on(arranging.ungroup), some(arranging.ungroupable)
            ),
            "drop": Command(
                "Drop to &Floor", "arrow-collapse-down", "PgDown", on(surfaces.drop_to_floor), self._placeable
            ),
            "repeat": Command("&Repeat…", "dots-grid", "Ctrl+R", repeat, self._movable),
            "lock": Command("&Lock", "lock-outline", "Ctrl+L", lock, posable(1), are_locked),
            "hide": Command("&Hide or Show", "eye-off-outline", "H", on(arranging.toggle_hidden), hideable),
        }
        for axis, letter in enumerate("XYZ"):
            spread = on(partial(arranging.distribute, axis=axis))
            commands[f"distribute_{letter}"] = Command(f"Distribute Along {letter}", "", "", spread, posable(3, axis))
            for name, share in ALIGNMENTS.items():
                align = on(partial(arranging.align, axis=axis, share=share))
                commands[f"align_{name}_{letter}"] = Command(f"Align {name} {letter}", "", "", align, posable(2, axis))
        return commands

    def _prefabs(self) -> Commands:
        files, on, some = self._window.files, self._on_selection, self._applies

        def source() -> Path | None:
            return prefabs.source_of(self._nodes[-1]) if self._editing() and self._nodes else None

        def is_one_branch() -> bool:
            return len(self._nodes) == 1 and self._movable()

        return {
            "save_prefab": Command("Save as Pre&fab…", "movie-open-plus-outline", "", files.save_prefab, is_one_branch),
            "open_prefab": Command(
                "&Open Prefab", "movie-open-outline", "", lambda: files.open_path(source() or Path()), source
            ),
            "make_local": Command(
                "Make &Local", "package-variant", "", on(prefabs.make_local), some(prefabs.instances_among)
            ),
            "revert": Command("&Revert Overrides", "restore", "", on(prefabs.revert), some(prefabs.overridden)),
        }

    def _tools(self) -> Commands:
        session = self._session
        commands = {
            "local_space": self._switch("Local Space", "axis-arrow", "T", "local_space"),
            "snap": self._switch("Snap", "magnet", "Y", "snaps"),
        }
        for tool in session.tools.values():
            is_current, use = partial(lambda tool: session.toolbox.tool is tool, tool), partial(session.use_tool, tool)
            commands[tool.name.lower().split()[0]] = Command(
                tool.name, tool.icon, tool.shortcut, use, self._editing, is_current
            )
        return commands

    def _views(self) -> Commands:
        window, session, lookout = self._window, self._session, self._window.viewport.lookout

        def in_3d() -> bool:
            return self._editing() and session.workspace.tree.dimension == 3

        def camera() -> Camera | None:
            return views.chosen_camera(session.workspace) if self._editing() else None

        def look() -> None:
            session.look_through(None if session.looked_through else camera())

        def align() -> None:
            if (node := camera()) and node is not session.looked_through:
                views.align_camera(session.workspace, node)

        commands = {
            "frame": Command(
                "&Frame Selection", "image-filter-center-focus", "F", lookout.frame_selection, self._editing
            ),
            "orthographic": Command(
                "&Orthographic",
                "",
                "5; Num+5",
                lookout.toggle_projection,
                in_3d,
                lambda: in_3d() and lookout.view.is_parallel,
            ),
            "look_through": Command(
                "Look Through &Camera", "video-outline", "0; Num+0", look, camera, lambda: session.looked_through
            ),
            "align_camera": Command(
                "&Align Camera to View",
                "video-marker-outline",
                "Ctrl+Alt+M",
                align,
                lambda: camera() and not session.looked_through,
            ),
            "grid": self._switch("&Grid", "", "G", "grid"),
            "metre_grid": self._switch("&Metre Lines on Surfaces", "", "", "metre_grid")._replace(enabled=in_3d),
            "fog": self._switch("Fog", "", "", "fog")._replace(enabled=in_3d),
            "rulers": self._switch("Rulers", "", "", "rulers")._replace(
                enabled=lambda: self._editing() and not in_3d()
            ),
            "float": Command(
                "Float &Viewport", "dock-window", "", window.stage.toggle_floating, checked=window.stage.isFloating
            ),
            "reset_layout": Command("&Reset Layout", "view-dashboard-outline", "", window.reset_layout),
        }
        for side, key in _SIDE_KEYS.items():
            keys = f"{key}; {key[:-1]}Num+{key[-1]}"
            commands[f"view_{side}"] = Command(f"{side} View", "", keys, partial(lookout.look_from, side), in_3d)
        for quality in Quality:
            choose, is_chosen = (
                partial(session.set_option, "quality", quality),
                partial(lambda it: session.options.quality is it, quality),
            )
            commands[f"quality_{quality.value}"] = Command(quality.value.title(), "", "", choose, checked=is_chosen)
        return commands

    def _physics(self) -> Commands:
        session, shown, on, some = self._session, self._session.inspection, self._on_selection, self._applies
        commands = {
            "colliders": Command("Cycle &Colliders", "cube-scan", "F3", session.cycle_wires, color="go"),
            "xray": Command("&X-Ray", "radiology-box-outline", "F4", session.toggle_xray, checked=lambda: shown.xray),
            "colliders_only": Command(
                "Colliders &Only",
                "cube-off-outline",
                "Shift+F3",
                session.toggle_colliders_only,
                checked=lambda: shown.hides_meshes,
            ),
            "fit": Command(
                "&Fit to Mesh", "fit-to-page-outline", "Shift+F", on(solids.fit_to_mesh), some(solids.fittable)
            ),
            "make_solid": Command("Make &Solid", "wall", "Shift+S", on(solids.make_solid), some(solids.bodiless)),
        }
        for layer in Layer:
            toggle, is_shown = partial(session.toggle_layer, layer), partial(shown.shows, layer)
            commands[f"show_{layer.value}"] = Command(_LAYER_TEXTS[layer], "", "", toggle, checked=is_shown)
        return commands

    def _playing(self) -> Commands:
        session, player = self._session, self._window.player
        return {
            "play": Command("&Play", "play", "F5", player.play, checked=lambda: session.play, color="go"),
            "pause": Command("P&ause", "pause", "F7", player.toggle_pause, lambda: session.play, lambda: player.paused),
            "step": Command("S&tep", "debug-step-over", "F10", player.step, lambda: session.play),
            "stop": Command("&Stop", "stop", "F8", session.stop, lambda: session.play, color="error"),
        }

    @property
    def _nodes(self) -> list[Node]:
        return self._session.workspace.selection.nodes

    def _editing(self) -> bool:
        return self._session.play is None

    def _owning(self) -> bool:
        return self._editing() and any(not key.inner for key in self._session.workspace.selection.keys)

    def _movable(self) -> bool:
        workspace = self._session.workspace
        return self._owning() and workspace.tree.root.key not in workspace.selection.keys

    def _placeable(self) -> bool:
        return self._editing() and bool(self._session.workspace.posable(self._nodes))

    def _applies(self, subjects: Callable[[Sequence[Node]], object]) -> Test:
        return lambda: self._editing() and subjects(self._nodes)

    def _on_selection(self, operation: Callable[..., None]) -> Callable[[], None]:
        return lambda: operation(self._session.workspace, self._nodes)

    def _switch(self, text: str, icon: str, keys: str, option: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(self._session.options, option))

        return Command(text, icon, keys, lambda: self._session.set_option(option, not is_on()), self._editing, is_on)
