"""Builds the menu bar and the context menu for nodes."""

from __future__ import annotations

import itertools
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from diorama.editor.tools.paint.brush import Brush
from diorama.editor.viewport.camera_preview import AXIS_VIEWS
from diorama.panels.app.theme import icon, node_icon, plain_menu_text
from diorama.panels.commands.nodes import ALIGNMENTS, BODY_TYPES
from diorama.panels.commands.play import SPEEDS
from diorama.panels.viewport.brush_bar import brush_command_name
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.render.debug_draw_options import DebugLayer
from diorama.runtime.render.quality import Quality

if TYPE_CHECKING:
    from diorama.panels.app.main_window import MainWindow

_PREFAB_COMMANDS = "save_prefab open_prefab make_local revert"
_MAX_NODES_LISTED = 12


def fill_menu_bar(window: MainWindow) -> None:
    bar, fill = window.menuBar(), window.commands.add_to
    file = bar.addMenu("&File")
    fill(file, "new_3d new_2d - open")
    window.files.fill_examples(file.addMenu("Open E&xample"))
    recent = file.addMenu("Open &Recent")
    recent.aboutToShow.connect(lambda: window.files.fill_recent(recent))
    fill(file, "- save save_as - import_tiled export export_again - next_tab last_tab close")
    fill(file, "- new_script show_scripts trust_scripts - quit")
    fill(
        bar.addMenu("&Edit"),
        "undo redo - cut copy paste paste_inside - rename duplicate delete - add place connect filter settings",
    )
    bar.addMenu(window.add_menu)
    arrange = bar.addMenu("A&rrange")
    fill(arrange, "drop settle repeat - group ungroup")
    _add_alignment(window, arrange)
    fill(arrange, f"- lock hide - {_PREFAB_COMMANDS}")
    tools = bar.addMenu("&Tools")
    fill(tools, "select move rotate scale - block vertex ruler reach - local_space snap -")
    brushes = (it for it in window.session.tools.values() if isinstance(it, Brush))
    for kind, group in itertools.groupby(brushes, lambda it: it.node_type):
        fill(tools.addMenu(f"{kind.__name__} Brushes"), " ".join(map(brush_command_name, group)))
    view = bar.addMenu("&View")
    fill(view, "frame - " + " ".join(f"view_{side}" for side in AXIS_VIEWS))
    fill(view, "orthographic - look_through align_camera - grid metre_grid fog rulers last_run hud")
    fill(view.addMenu("&Quality"), " ".join(f"quality_{quality.value}" for quality in Quality))
    view.addSeparator()
    view.addMenu("&Panels").addActions([dock.toggleViewAction() for dock in window.docks.values()])
    fill(view, "float reset_layout")
    physics = bar.addMenu("Ph&ysics")
    fill(physics, "collider join probe - fit make_solid - colliders xray colliders_only")
    _add_conversions(window, physics)
    fill(physics.addMenu("S&how"), " ".join(f"show_{layer.value}" for layer in DebugLayer))
    play = bar.addMenu("&Play")
    fill(play, "play play_here restart pause stop - step step_back rewind free_camera")
    fill(play.addMenu("Sp&eed"), " ".join(f"speed_{speed}" for speed in SPEEDS))
    fill(play, "- keep timeline save_tape replay_tape - input touch controls clear_saves")
    fill(bar.addMenu("&Help"), "palette shortcuts welcome")


def show_node_context_menu(window: MainWindow, under_cursor: list[Node], position: QPoint) -> None:
    """Shows the applicable commands, after a list of the nodes under the cursor for picking a hidden one."""
    menu, edited_scene = QMenu(window), window.session.edited_scene
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for node in under_cursor[:_MAX_NODES_LISTED]:
        name = f"{node.parent.name} / {node.name}" if node.parent in under_cursor and node.parent else node.name
        item_icon = icon("mdi6.lock", "warning") if edited_scene.is_locked(node) else node_icon(node)
        menu.addAction(item_icon, plain_menu_text(name), partial(edited_scene.selection.set, [node]))
    menu.addSeparator()
    if under_cursor:
        window.commands.add_to(menu, "play_here")
    menu.addMenu(window.add_menu)
    for names in (
        "cut copy paste duplicate delete rename",
        "drop settle repeat group ungroup lock hide",
        _PREFAB_COMMANDS,
        "connect fit make_solid frame",
    ):
        enabled = [it for it in names.split() if window.commands[it].isEnabled()]
        window.commands.add_to(menu, " ".join(["-", *enabled]))
    if window.commands["to_Area"].isEnabled():
        _add_conversions(window, menu)
    if len(edited_scene.selection.keys) > 1:
        _add_alignment(window, menu)
    menu.popup(position)


def _add_conversions(window: MainWindow, menu: QMenu) -> None:
    window.commands.add_to(menu.addMenu("Change &Type"), " ".join(f"to_{family}" for family in BODY_TYPES))


def _add_alignment(window: MainWindow, menu: QMenu) -> None:
    sections = (" ".join(f"align_{name}_{axis}" for name in ALIGNMENTS) for axis in "XYZ")
    window.commands.add_to(menu.addMenu("&Align"), " - ".join(sections))
    window.commands.add_to(menu.addMenu("&Distribute"), " ".join(f"distribute_{axis}" for axis in "XYZ"))
