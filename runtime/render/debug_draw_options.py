"""The options and colours of the physics debug drawing."""

from dataclasses import dataclass, field
from enum import Enum

from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.collision_layers import Layers
from diorama.runtime.physics.sync.body_registry import WIREFRAME_COLORS


class WireframeMode(Enum):
    """Which colliders are drawn."""

    OFF = "off"
    ALL = "all"
    SELECTED = "selected"


class DebugLayer(Enum):
    """A part of the debug drawing. The first four are kinds of body. The last four exist only in a running game."""

    STATIC = "static"
    DYNAMIC = "dynamic"
    CHARACTER = "character"
    AREA = "area"
    JOINTS = "joints"
    CONTACTS = "contacts"
    VELOCITIES = "velocities"
    ASLEEP = "asleep"
    OCCUPIED = "occupied"


PLAY_LAYERS = (DebugLayer.CONTACTS, DebugLayer.VELOCITIES, DebugLayer.ASLEEP, DebugLayer.OCCUPIED)
OVERLAP_COLOR = (1.0, 0.16, 0.16)
LAYER_COLORS = {DebugLayer(kind.value): WIREFRAME_COLORS[kind.value] for kind in BodyKind} | {
    DebugLayer.JOINTS: (1.0, 0.42, 0.68),
    DebugLayer.CONTACTS: (1.0, 0.30, 0.22),
    DebugLayer.VELOCITIES: (1.0, 1.0, 1.0),
    DebugLayer.ASLEEP: (0.38, 0.48, 1.0),
    DebugLayer.OCCUPIED: (0.60, 1.0, 1.0),
}


@dataclass
class DebugDrawOptions:
    wireframes: WireframeMode = WireframeMode.ALL
    layers: set[DebugLayer] = field(
        default_factory=lambda: set(DebugLayer) - {DebugLayer.CONTACTS, DebugLayer.VELOCITIES}
    )
    xray: bool = False
    colliders_only: bool = False
    colors_by_collision_layer: bool = False
    hidden_collision_layers: frozenset[str] = frozenset()

    @property
    def hides_meshes(self) -> bool:
        return self.colliders_only and self.wireframes is not WireframeMode.OFF

    def shows(self, layer: DebugLayer | BodyKind) -> bool:
        return self.wireframes is not WireframeMode.OFF and DebugLayer(layer.value) in self.layers

    def shows_body(self, body: Body) -> bool:
        return self.shows(body.kind) and not self.hides_all_of(body.collision_layer)

    def hides_all_of(self, layers: Layers) -> bool:
        return bool(layers) and self.hidden_collision_layers.issuperset(layers)
