"""The options that all viewports share: the user's preferences, and the physics debug drawing."""

from PySide6.QtCore import QObject, Signal

from diorama.editor.settings.preferences import load_preferences, save_preferences
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, DebugLayer, WireframeMode


class ViewOptions(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preferences = load_preferences()
        self.debug_draw = DebugDrawOptions()
        self.shows_distances = False

    def set_preference(self, name: str, value: object) -> None:
        setattr(self.preferences, name, value)
        self.changed.emit()

    def cycle_wireframe_mode(self) -> None:
        modes = list(WireframeMode)
        self.debug_draw.wireframes = modes[(modes.index(self.debug_draw.wireframes) + 1) % len(modes)]
        self.changed.emit()

    def toggle_layer(self, layer: DebugLayer) -> None:
        shown = self.debug_draw
        shown.layers = shown.layers - {layer} if shown.shows(layer) else shown.layers | {layer}
        self._enable_wireframes()

    def toggle_collision_layer(self, name: str) -> None:
        self.debug_draw.hidden_collision_layers ^= {name}
        self._enable_wireframes()

    def toggle_collision_layer_colors(self) -> None:
        self.debug_draw.colors_by_collision_layer = not self.debug_draw.colors_by_collision_layer
        self._enable_wireframes()

    def toggle_xray(self) -> None:
        self.debug_draw.xray = not self.debug_draw.xray
        self._enable_wireframes()

    def toggle_colliders_only(self) -> None:
        self.debug_draw.colliders_only = not self.debug_draw.hides_meshes
        self.shows_distances = False
        self._enable_wireframes()

    def toggle_distances(self) -> None:
        self.shows_distances = not self.shows_distances
        self.debug_draw.colliders_only = False  # it would cover the colours
        self.changed.emit()

    def close(self) -> None:
        save_preferences(self.preferences)

    def _enable_wireframes(self) -> None:
        """Turns wireframes on, since a user who changes how they are drawn wants to see them."""
        if self.debug_draw.wireframes is WireframeMode.OFF:
            self.debug_draw.wireframes = WireframeMode.ALL
        self.changed.emit()
