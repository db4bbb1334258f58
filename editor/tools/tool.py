"""The base classes of viewport tools, their overlay items and handles, and the drags that they start."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.resize import world_basis
from diorama.editor.viewport.picking import distance_to_segments
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.geometry.wireframes import loop
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.tiles.tile_set import TilePicture
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.text import Choice

GIZMO_SIZE_PIXELS = 92.0
DRAG_THRESHOLD_PIXELS = 4  # a press that moves less than this is a click
AXIS_NAMES = "XYZ"


@dataclass(frozen=True)
class ViewportPointer:
    """The mouse position in a viewport, with the state of the modifier keys."""

    view: View
    pixel: Array
    snaps: bool = False
    shift_held: bool = False
    ctrl_held: bool = False
    is_right_button: bool = False  # only for a tool that `takes_right_button`

    @property
    def ray(self) -> Ray:
        return self.view.ray(self.pixel)

    def shifted(self, shift: Array) -> "ViewportPointer":
        """Returns the pointer for working on what is drawn this far from its position."""
        return replace(self, view=self.view.shifted(shift)) if shift.any() else self


class ToolDrag:
    """One mouse gesture, from press to release.

    Each update starts from the nodes as they were at the press, so nothing drifts. Only brush strokes accumulate.
    """

    label = ""  # the text of its undo step

    def begin(self, transaction: Transaction) -> None:
        """Runs before the first update. Raises EditError if the drag is not allowed."""

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        """Follows the pointer, and returns a read-out of how far the drag has gone."""
        raise NotImplementedError

    def hold(self, pointer: ViewportPointer, seconds: float) -> str | None:
        """Runs again and again while the button is down, and returns a read-out. None means that time does nothing."""
        return None

    def overlay_items(self) -> list["OverlayItem"]:
        return []

    def before_commit(self, transaction: Transaction) -> None:
        """Runs at the release. A drag that has only shown a draft writes it to the document here."""

    def after_commit(self) -> None:
        """Runs after the release, unless the drag was cancelled."""

    def close(self) -> None:
        """Cleans up, whether the drag was committed or cancelled."""


@dataclass(frozen=True)
class OverlayItem:
    """Lines and a polygon drawn over the viewport, in pixels. `text` is drawn beside the polygon."""

    color: Vec
    segments: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    polygon: Array = field(default_factory=lambda: np.zeros((0, 2)))
    is_filled: bool = True
    width: float = 3.0
    text: str = ""
    is_warning: bool = False  # the text reports a problem
    is_caption: bool = False  # the text is centred above the polygon, and drawn behind the handles

    @property
    def is_in_front_of_camera(self) -> bool:
        return bool(np.isfinite(self.segments).all() and np.isfinite(self.polygon).all())


@dataclass(frozen=True, kw_only=True)
class OverlayPictures(OverlayItem):
    """See-through pictures. Each comes with an (n, 4, 2) array: its corners, clockwise from its top left, n times."""

    pictures: list[tuple[TilePicture, Array]]
    opacity: float


@dataclass(frozen=True, kw_only=True)
class Handle(OverlayItem):
    """An overlay item that can be dragged. Its polygon must be convex."""

    name: str
    start_drag: Callable[[ViewportPointer], ToolDrag]
    remove: Callable[[], None] | None = None  # what a click with Shift does
    hint: str = ""  # shown while the mouse is over it

    def distance(self, pixel: Array) -> float:
        """Returns the distance in pixels to the handle, which is 0 inside its polygon."""
        edges = loop(self.polygon)
        span, offset = edges[:, 1] - edges[:, 0], pixel - edges[:, 0]
        sides = span[:, 0] * offset[:, 1] - span[:, 1] * offset[:, 0]
        if len(sides) and ((sides >= 0).all() or (sides <= 0).all()):
            return 0.0
        return float(distance_to_segments(np.concatenate([self.segments, edges]), pixel).min(initial=math.inf))


class Hover(NamedTuple):
    """What a tool shows for the mouse's position. Only the viewport under the mouse shows it."""

    readout: str = ""
    overlay_items: Callable[[View], list[OverlayItem]] = lambda view: []


class ToolOption:
    """A setting that is shown while its tool is in use. A Number, a Flag or a Choice gets a widget."""

    def __init__(self, name: str, field: Field[Any], value: Any, set: Callable[[Any], None]) -> None:
        self.name = name
        self.field = field
        self.value = value
        self.set = set


class ShapeChoice(Choice):
    """The option of a tool that draws several shapes. Each gets a button with its icon, on a card in the viewport."""

    def __init__(self, icons: dict[str, str], help: str) -> None:
        super().__init__(next(iter(icons)), list(icons), help)
        self.icons = icons


class Tool(Reflected):
    """The base class of tools. One instance serves every viewport, and its Fields are its options.

    Tools that inherit a Field share its value. A Field's `when` receives the tool.
    """

    id = ""
    name = ""
    icon = "wrench-outline"  # the name of a Material Design icon
    shortcut = ""
    hint = ""
    menu = "Tools"
    order = 1000  # its place in the tool bar and its menu; a separator stands between different hundreds
    selects_on_click = True
    drags_from_press = False  # whether `start_drag` is called at the press, so that a click is a drag too
    takes_right_button = False  # whether that button goes to the tool, and not to the camera and the context menu
    yields_to_joint_handles = False  # whether its overlay is hidden while a selected joint shows its own
    follows_parallax = False  # whether its views and pointers are shifted to where the selection's layer is drawn

    @cached_property
    def option_values(self) -> dict[Field[Any], Any]:
        return {}

    def get(self, name: str) -> Any:
        return self.option_values.get(self.fields[name], self.fields[name].default)

    def set(self, name: str, value: Any) -> None:
        self.option_values[self.fields[name]] = value

    def options(self, edited_scene: EditedScene) -> list[ToolOption]:
        """Returns the options to show. A tool overrides this if they depend on the scene."""
        return [
            ToolOption(name, declared, self.get(name), partial(self.set, name))
            for name, declared in self.fields.items()
            if not declared.when or declared.when(self)
        ]

    def is_available(self, edited_scene: EditedScene) -> bool:
        """Returns whether the tool can be used with the scene's selection."""
        return True

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        """Returns the tool's handles, and anything else that it draws over every viewport."""
        return []

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        """Returns the drag that starts away from any handle, or None for a box selection."""
        return None

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        """Follows the mouse outside a ToolDrag. `press` is where a held button went down."""
        return Hover()

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        """Handles a click, for a tool whose clicks do not select. Raises EditError."""

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        """Returns the keys that the tool takes for now, by names such as "Ctrl+Z". An action may raise EditError."""
        return {}

    def deactivate(self) -> None:
        """Runs when the user leaves the tool or its scene. The tool may be used again later."""

    def reset(self) -> bool:
        """Discards any unfinished operation. Returns whether there was one."""
        return False


class Gizmo(NamedTuple):
    """The selected nodes that can move, their centre, and the axes to transform along (one in each row)."""

    edited_scene: EditedScene
    nodes: list[Spatial]
    pivot: Array
    axes: Array


def selection_gizmo(edited_scene: EditedScene, local: bool) -> Gizmo | None:
    if not (nodes := edited_scene.transformable(edited_scene.selection.nodes)):
        return None
    pivot = edited_scene.tree.poses.matrices[[node.pose_slot for node in nodes], :3, 3].mean(axis=0)
    return Gizmo(edited_scene, nodes, pivot, world_basis(nodes[-1]).T if local else np.eye(3))


class TransformTool(Tool):
    follows_parallax = True

    def uses_local_space(self, edited_scene: EditedScene) -> bool:
        return edited_scene.options.local_space

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        gizmo = selection_gizmo(edited_scene, self.uses_local_space(edited_scene))
        return self.handles(view, gizmo) if gizmo and view.pixel_size(gizmo.pivot) > 0 else []

    def handles(self, view: View, gizmo: Gizmo) -> list[OverlayItem]:
        raise NotImplementedError
