"""The HUD's nodes, which are plain state. `runtime.host` shows them as widgets."""

from runtime.nodes.node import Node

HUD_TYPES: tuple[type[Node], ...] = ()
