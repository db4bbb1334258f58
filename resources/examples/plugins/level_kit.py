"""An example plug-in, with a tool, a command, a check, a dock and a field editor. Copy it to start your own.

It works in both 2D and 3D scenes, since it takes "up" and the length of a metre from the scene.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

import diorama
from diorama.plugins import EditError, Editor, Hit, InspectorField, Scene, SceneNode, ToolEvent

MAX_COPIES = 200
MAX_DROP_METRES = 50
FRICTIONS = {"Ice": 0.02, "Metal": 0.3, "Wood": 0.5, "Stone": 0.7, "Rubber": 1.0}

Point = Sequence[float]


def register(editor: Editor) -> None:
    scene = editor.scene
    editor.add_tool(
        "level_kit.lay_copies",
        "Lay Copies",
        drag=partial(preview_copies, scene),
        release=partial(lay_copies, scene),
        options={
            "count": diorama.Integer(5, "How many copies to lay.", minimum=1, maximum=MAX_COPIES, step=0.1),
            "arch": diorama.Number(0, "How high the middle of the row rises, as a jump does.", unit="m", minimum=0),
        },
        hint="Select a node, such as a coin or a post, and drag a line on the ground to lay copies of it there.",
        shortcut="Shift+L",
        icon="dots-horizontal",
    )
    editor.add_command(
        "level_kit.select_similar",
        "Select Similar",
        partial(select_similar, scene),
        menu="Edit",
        enabled=lambda: scene.selection,
    )
    editor.add_check("level_kit.buried", partial(check_buried, scene), fix=partial(dig_out, scene), fix_label="Dig Out")
    editor.add_dock("level_kit.contents", "Level Contents", partial(contents_list, editor))
    for body in ("StaticBody2D", "StaticBody3D", "RigidBody2D", "RigidBody3D"):
        editor.add_field_editor(f"level_kit.friction.{body}", "friction", friction_presets, type=body)


def moved_up(scene: Scene, point: Point, distance: float) -> Point:
    return tuple(np.add(point, np.multiply(scene.up, distance)))


def ground_below(scene: Scene, point: Point, ignored: SceneNode) -> Hit | None:
    hit = scene.cast_ray(point, tuple(np.negative(scene.up)), MAX_DROP_METRES * scene.metre, ignore=[ignored])
    return hit if hit and hit.distance > 0 else None


def height_above_base(scene: Scene, node: SceneNode) -> float:
    """Returns how far a node's position is above the lowest point of its bounds."""
    return max(float(np.dot(np.subtract(node.world_position, corner), scene.up)) for corner in node.bounds)


# The tool


def node_to_copy(scene: Scene) -> SceneNode:
    if not scene.selection or scene.selection[-1].get("position") is None or scene.selection[-1] == scene.root:
        raise EditError("Select the node to lay copies of first.")
    return scene.selection[-1]


def row_of_points(scene: Scene, event: ToolEvent, original: SceneNode) -> list[Point]:
    """Returns where the copies go. Each is as high above the ground as the original, and then rises with the arch."""
    under_original = ground_below(scene, original.world_position, original)
    height = under_original.distance if under_original else height_above_base(scene, original)
    points = []
    for fraction in np.linspace(1, 0, event.options["count"])[::-1]:
        on_line = tuple(np.add(event.start, np.subtract(event.point, event.start) * fraction))
        ground = ground_below(scene, moved_up(scene, on_line, scene.metre), original)
        # An arch is for jumping a gap, so it does not dip into one.
        base = ground.point if ground and not event.options["arch"] else on_line
        arch = 4 * fraction * (1 - fraction) * event.options["arch"] * scene.metre
        points.append(moved_up(scene, base, height + arch))
    return points


def preview_copies(scene: Scene, event: ToolEvent) -> None:
    original = node_to_copy(scene)
    points = row_of_points(scene, event, original)
    event.draw_line(points)
    for point in points:
        for axis in np.eye(scene.dimension) * 0.2 * scene.metre:
            event.draw_line([tuple(point - axis), tuple(point + axis)], "white")
    event.show_text(f"{len(points)} × {original.name} over {math.dist(event.start, event.point) / scene.metre:.1f} m")


def lay_copies(scene: Scene, event: ToolEvent) -> None:
    original = node_to_copy(scene)
    points = row_of_points(scene, event, original)  # before any copy is in the way of the rays
    with scene.edit("Lay Copies") as edit:
        latest = original
        for point in points if event.start != event.point else points[:1]:  # a click lays one
            latest = edit.duplicate(latest)
            edit.set_world_position(latest, point)


# The check


def check_buried(scene: Scene, node: SceneNode) -> str | None:
    """Finds a pickup whose centre is inside something that never moves, where the player may never touch it."""
    if node.script == "Pickup" and (solid := solid_at(scene, node.world_position, node)):
        return f"This pickup is buried in {solid.name}."
    return None


def solid_at(scene: Scene, point: Point, ignored: SceneNode) -> SceneNode | None:
    hit = scene.cast_ray(point, scene.up, 0.01 * scene.metre, ignore=[ignored])
    if hit and hit.distance == 0 and not hit.node.type.startswith(("RigidBody", "CharacterBody")):
        return hit.node
    return None


def dig_out(scene: Scene, node: SceneNode) -> None:
    """Raises a pickup until it is in the open, and stands it on what it was buried in."""
    for step in range(1, 10 * MAX_DROP_METRES):
        point = moved_up(scene, node.world_position, step * 0.1 * scene.metre)
        if not solid_at(scene, point, node) and (ground := ground_below(scene, point, node)):
            with scene.edit("Dig Out") as edit:
                height = max(height_above_base(scene, node), 0.1 * scene.metre)
                edit.set_world_position(node, moved_up(scene, ground.point, height))
            return
    raise EditError(f"There is no open space above {node.name}.")


# The command and the dock


def kind_of(node: SceneNode) -> str:
    return node.script or node.type


def nodes_by_kind(scene: Scene) -> list[tuple[str, SceneNode]]:
    return [(kind_of(node), node) for node in scene.nodes()[1:] if not node.is_in_prefab]


def select_kinds(scene: Scene, kinds: set[str]) -> None:
    scene.select(node for kind, node in nodes_by_kind(scene) if kind in kinds)


def select_similar(scene: Scene) -> None:
    select_kinds(scene, {kind_of(node) for node in scene.selection})


def contents_list(editor: Editor) -> QWidget:
    """Returns a list that counts the nodes of each behaviour or type. A click selects them."""
    table = QTreeWidget(columnCount=2)
    table.setHeaderHidden(True)
    table.setRootIsDecorated(False)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.itemClicked.connect(lambda item: select_kinds(editor.scene, {item.text(0)}))

    def refresh() -> None:
        table.clear()
        for kind, count in Counter(kind for kind, _ in nodes_by_kind(editor.scene)).most_common():
            QTreeWidgetItem(table, [kind, str(count)]).setTextAlignment(1, Qt.AlignmentFlag.AlignRight)

    editor.on_scene_changed(refresh)
    refresh()
    return table


# The field editor


def friction_presets(field: InspectorField) -> QWidget:
    """Returns a box that takes a number, or a material from its list."""
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.addItems(list(FRICTIONS))
    names = {friction: name for name, friction in FRICTIONS.items()}

    def show(value: float | None) -> None:
        box.setCurrentText("mixed" if value is None else names.get(value, str(value)))

    def enter() -> None:
        text = box.currentText().strip().title()
        try:
            field.set(FRICTIONS[text] if text in FRICTIONS else float(text))
        except ValueError:
            pass  # it is neither a material nor a number
        finally:
            show(field.value)

    field.on_changed(show)
    box.activated.connect(enter)
    if line_edit := box.lineEdit():
        line_edit.editingFinished.connect(enter)
    return box
