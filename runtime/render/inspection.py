"""The options and colours of the physics debug drawing."""

from dataclasses import dataclass, field
from enum import Enum

from runtime.nodes.bodies import Kind
from runtime.physics.colliders import WIRE_COLORS


class Wires(Enum):
    """Which colliders are drawn."""

    OFF = "off"
    ALL = "all"
    SELECTED = "selected"


class Layer(Enum):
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


PLAY_LAYERS = (Layer.CONTACTS, Layer.VELOCITIES, Layer.ASLEEP, Layer.OCCUPIED)
OVERLAP_COLOR = (1.0, 0.16, 0.16)
LAYER_COLORS = {Layer(kind.value): WIRE_COLORS[kind.value] for kind in Kind} | {
    Layer.JOINTS: (1.0, 0.42, 0.68),
    Layer.CONTACTS: (1.0, 0.30, 0.22),
    Layer.VELOCITIES: (1.0, 1.0, 1.0),
    Layer.ASLEEP: (0.38, 0.48, 1.0),
    Layer.OCCUPIED: (0.60, 1.0, 1.0),
}


@dataclass
class Inspection:
    wires: Wires = Wires.ALL
    layers: set[Layer] = field(default_factory=lambda: set(Layer) - {Layer.CONTACTS, Layer.VELOCITIES})
    xray: bool = False
    colliders_only: bool = False

    @property
    def hides_meshes(self) -> bool:
        return self.colliders_only and self.wires is not Wires.OFF

    def shows(self, layer: Layer | Kind) -> bool:
        return self.wires is not Wires.OFF and Layer(layer.value) in self.layers
