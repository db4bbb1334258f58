"""What a resolved HUD node shows besides its props: its `widget`, with the files of its font and image."""

from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.hud.base import HudElement, ImageElement
from diorama.runtime.nodes.hud.displays import UiImage, UiText
from diorama.runtime.scene.json_text import Json


def resolve_widget(node: HudElement, tables: LevelTables) -> Json:
    """Returns the keys to add to the node's data. A file that can't be read is left out."""
    widget: Json = {}
    if (font := node.shown_font) and font.asset:
        widget["font"] = tables.add_file(font.asset.source)
    if isinstance(node, ImageElement) and node.image_file.asset and node.image_file.value:
        widget["image"] = tables.add_file(node.image_file.asset.source)
    if isinstance(node, UiImage) or (isinstance(node, UiText) and "image" in widget):
        widget["imageSize"] = list(node.shown_image_size)
    return {"widget": widget} if widget else {}
