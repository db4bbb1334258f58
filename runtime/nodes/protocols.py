"""What nodes and behaviours may use of the layers above them: the tree, the physics world and the game.

`SceneTree`, `PhysicsWorld` and `Game` implement these, and document each member.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.geometry.camera_view import CameraView
from diorama.runtime.geometry.mass_properties import MassProperties
from diorama.runtime.geometry.poses import PoseTable
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.geometry.view import Size
from diorama.runtime.input.haptics import Haptics
from diorama.runtime.input.input_map import InputMap
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:
    from diorama.runtime.nodes.core.behavior import Behavior
    from diorama.runtime.nodes.core.node import Node, NodeKey
    from diorama.runtime.nodes.core.source import SceneScope
    from diorama.runtime.nodes.physics.bodies import Body, CharacterBody
    from diorama.runtime.nodes.physics.results import MoveResult, RayHit
    from diorama.runtime.nodes.visual.cameras import Camera

N = TypeVar("N", bound="Node")
B = TypeVar("B", bound="Behavior")

VectorLike = Array | Sequence[float]


class NodeTree(Protocol):
    root: Node
    dimension: int
    scope: SceneScope
    poses: PoseTable
    nodes: dict[NodeKey, Node]
    physics: Physics | None
    delete_queue: list[Node]

    @property
    def settings(self) -> Values: ...
    @property
    def assets(self) -> AssetLibrary: ...
    @property
    def camera(self) -> Camera | None: ...
    @property
    def connections(self) -> Connections: ...

    def __contains__(self, node: Node) -> bool: ...
    def find(self, path: str, start: Node | None = None) -> Node | None: ...
    def of_type(self, wanted: type[N]) -> list[N]: ...
    def behaviors_of_type(self, wanted: type[B]) -> list[B]: ...
    def in_group(self, group: str) -> list[Node]: ...
    def unique_child_name(self, name: str, parent: Node) -> str: ...
    def move(self, node: Node, parent: Node, index: int) -> None: ...
    def notify_changed(self, node: Node, prop: str) -> None: ...
    def notify_visual_changed(self, node: Node) -> None: ...


class Connections(Protocol):
    def connect(self, emitter: Node, signal: str, listener: Callable[..., object]) -> None: ...
    def disconnect(self, emitter: Node, signal: str, listener: Callable[..., object]) -> None: ...
    def emit(self, emitter: Node, signal: str, arguments: tuple[Any, ...]) -> None: ...


class Physics(Protocol):
    gravity: Array

    def cast_ray(
        self,
        origin: VectorLike,
        direction: VectorLike,
        length: float,
        exclude: Node | frozenset[Node] | None = None,
        static_only: bool = False,
        *,
        mask: Iterable[str] | None = None,
        for_body: Body | None = None,
    ) -> RayHit | None: ...

    def cast_sphere(
        self,
        origin: VectorLike,
        direction: VectorLike,
        radius: float,
        length: float,
        exclude: Node | frozenset[Node] | None = None,
        static_only: bool = False,
        *,
        mask: Iterable[str] | None = None,
        for_body: Body | None = None,
    ) -> RayHit | None: ...

    def contacts_of(self, node: Body, reach: float) -> list[RayHit]: ...
    def overlapping(self, node: Body, among: Iterable[Body] | None = None) -> list[Body]: ...
    def has_body(self, node: Body) -> bool: ...
    def shape_of(self, node: Body) -> PlacedShape: ...
    def shape_pose_of(self, node: Body) -> Array: ...
    def bounds_of(self, node: Body) -> Array: ...
    def mass_of(self, node: Body) -> float: ...
    def mass_properties_of(self, node: Body) -> MassProperties: ...
    def velocity_of(self, node: Body) -> tuple[Array, Array] | None: ...
    def velocity_at(self, node: Body, point: Array) -> Array: ...
    def apply_impulse(self, node: Body, impulse: Array, point: Array) -> None: ...
    def move_character(self, node: CharacterBody, floating: bool = False) -> MoveResult: ...
    def queue_move(self, node: CharacterBody) -> None: ...


class GameContext(Protocol):
    dt: float
    ticks: int
    is_time_running: bool
    random: Random
    stored: dict[str, Json]
    input: InputMap
    haptics: Haptics

    @property
    def tree(self) -> NodeTree: ...
    @property
    def physics(self) -> Physics: ...
    @property
    def camera(self) -> Camera | None: ...
    @property
    def view(self) -> CameraView: ...

    def pick(self, pixel: Size) -> Node | None: ...
    def spawn(self, raw: Json, parent: Node) -> Node: ...
    def clone(self, template: Node, parent: Node, prepare: Callable[[Node], None] | None = None) -> Node: ...
    def restart(self, then: Callable[[GameContext], None] | None = None) -> None: ...
    def change_scene(self, path: Path) -> None: ...
