"""Converts the HUD's layers, panels, texts, images, bars and buttons to controls."""

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import WHITE, Resource, color, vector
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.colors import parse_color

_ANCHORS = ("topLeft", "top", "topRight", "left", "center", "right", "bottomLeft", "bottom", "bottomRight")
_MARGIN, _GAP = 16, 8
_BAR_HEIGHT = 18
# Each of these is for an anchor at the start, in the middle and at the end.
_GROW_DIRECTIONS = (1, 2, 0)
_SIZE_FLAGS = (0, 4, 8)
_MOUSE_IGNORE = 2
_IGNORE_SIZE = 1
_FILTER_NEAREST = 1
_ICON_GAP = 6
_BUTTON_PADDING = (24.0, 9.0)
_BUTTON_TINTS = {
    "normal": (1, 1, 1),
    "hover": (1.15, 1.15, 1.15),
    "pressed": (0.8, 0.8, 0.8),
    "disabled": (1, 1, 1, 0.5),
}
_TRANSLATED = "@t:"


def convert_control(node: LevelNode, context: Context) -> GodotNode:
    widget = node.get("widget", {})
    image = context.files.image(widget["image"]) if "image" in widget else None
    converted = _CONVERTERS[node["baseType"]](node, image, context)
    if "font" in widget:
        converted.set("theme", Resource("Theme", default_font=context.files.font(widget["font"])))
    return converted


def _text(node: LevelNode, icon: Resource | None, context: Context) -> GodotNode:
    props = node["props"]
    label = GodotNode("Label")
    text, around = _english(props["text"], context), _english(props["format"], context)
    label.set("theme_override_colors/font_color", color(parse_color(props["color"])))
    if props["shadow"]:
        label.set("theme_override_colors/font_outline_color", color((0, 0, 0, 0.7)), None)
        label.set("theme_override_constants/outline_size", 4, None)
    label.set("theme_override_font_sizes/font_size", round(props["size"]))
    label.set("text", around.replace("{}", text, 1) if "{}" in around else around + text, "")
    if not icon:
        return label
    row = GodotNode("HBoxContainer", mouse_filter=_MOUSE_IGNORE).add(_texture_rect(node, icon), label)
    row.set("theme_override_constants/separation", _ICON_GAP)
    return row


def _button(node: LevelNode, image: Resource | None, context: Context) -> GodotNode:
    props = node["props"]
    button = GodotNode("Button")
    button.set("disabled", not props["enabled"], False)
    button.set("theme_override_font_sizes/font_size", round(props["size"]))
    button.set("text", _english(props["text"], context), "")
    for state, tint in _BUTTON_TINTS.items() if image else ():
        style = _image_style(image, props["imageBorder"], *_BUTTON_PADDING, modulate_color=color(tint))
        button.set(f"theme_override_styles/{state}", style)
    return button


def _image(node: LevelNode, image: Resource | None, context: Context) -> GodotNode:
    rect = _texture_rect(node, image)
    rect.set("self_modulate", color(parse_color(node["props"]["tint"])), WHITE)
    rect.set("texture_filter", _FILTER_NEAREST if node["props"]["pixelArt"] else 0, 0)
    return rect


def _texture_rect(node: LevelNode, image: Resource | None) -> GodotNode:
    rect = GodotNode("TextureRect", custom_minimum_size=vector(node["widget"]["imageSize"]), expand_mode=_IGNORE_SIZE)
    rect.properties |= {"size_flags_horizontal": _SIZE_FLAGS[1], "size_flags_vertical": _SIZE_FLAGS[1]}
    rect.set("mouse_filter", _MOUSE_IGNORE)
    rect.set("texture", image, None)
    return rect


def closed_screens(context: Context) -> set[str]:
    """Returns the paths of the panels that a GameFlow hides until it needs them. In Godot, nothing would close them."""
    flows = [it for it in context.nodes.values() if it["script"] and it["script"]["name"] == "GameFlow"]
    screens = [path for flow in flows for path in flow.get("targets", {}).values()]
    screens += [path for path, it in context.nodes.items() if flows and it["name"] == "PauseMenu"]
    return {path for path in screens if context.nodes[path]["baseType"] in ("UiPanel", "HudLayer")}


def place_control(control: GodotNode, node: LevelNode, holder: GodotNode) -> None:
    """Adds a control to a panel's box, or to the stack at its anchor in a layer."""
    if holder.type == "PanelContainer":
        holder.children[0].add(control)
        return
    anchor = node["props"]["anchor"] if node["props"]["anchor"] in _ANCHORS else _ANCHORS[0]
    row, column = divmod(_ANCHORS.index(anchor), 3)
    name = anchor[0].upper() + anchor[1:]
    stack = next((it for it in holder.children if it.name == name and not it.is_from_level), None)
    if not stack:
        holder.add(stack := _stack(name, column, row))
    if any(node["props"]["offset"]):
        x, y = map(round, node["props"]["offset"])
        margins = {"left": x, "top": y, "right": -x, "bottom": -y}
        shifted = GodotNode("MarginContainer", f"{node['name']}Offset", mouse_filter=_MOUSE_IGNORE)
        shifted.properties |= {f"theme_override_constants/margin_{side}": it for side, it in margins.items()}
        control = shifted.add(control)
    control.set("size_flags_horizontal", _SIZE_FLAGS[column])
    stack.add(control)


def _stack(name: str, column: int, row: int) -> GodotNode:
    stack = GodotNode("VBoxContainer", name, anchors_preset=-1)
    sides = {"left": column, "top": row, "right": column, "bottom": row}
    for side, place in sides.items():
        stack.set(f"anchor_{side}", place / 2, 0.0)
    for side, place in sides.items():
        stack.set(f"offset_{side}", float(_MARGIN * (1 - place)), 0.0)
    stack.set("grow_horizontal", _GROW_DIRECTIONS[column], 1)
    stack.set("grow_vertical", _GROW_DIRECTIONS[row], 1)
    stack.set("mouse_filter", _MOUSE_IGNORE)
    stack.set("theme_override_constants/separation", _GAP)
    return stack


def _panel(node: LevelNode, image: Resource | None, context: Context) -> GodotNode:
    props = node["props"]
    box = GodotNode("HBoxContainer" if props["layout"] == "row" else "VBoxContainer")
    box.set("theme_override_constants/separation", round(props["gap"]))
    panel = GodotNode("PanelContainer").add(box)
    if image:
        style = _image_style(image, props["imageBorder"], props["padding"], props["padding"])
    else:
        style = _style(props["background"], props["radius"], props["padding"])
    panel.set("theme_override_styles/panel", style)
    return panel


def _bar(node: LevelNode, image: Resource | None, context: Context) -> GodotNode:
    props = node["props"]
    bar = GodotNode("ProgressBar", custom_minimum_size=vector((props["width"], _BAR_HEIGHT)), show_percentage=False)
    bar.set("theme_override_styles/background", _style("rgba(0,0,0,0.5)", 4, 0.0))
    bar.set("theme_override_styles/fill", _style(props["color"], 4, 0.0))
    bar.set("max_value", props["max"], 100.0)
    bar.set("value", props["value"], 0.0)
    if words := _english(props["label"], context):
        label = GodotNode("Label", anchors_preset=15, anchor_right=1.0, anchor_bottom=1.0, grow_vertical=2)
        label.set("theme_override_font_sizes/font_size", 12)
        label.properties |= {"text": words, "horizontal_alignment": 1, "vertical_alignment": 1}
        bar.add(label)
    return bar


def _style(background: str, radius: float, padding: float) -> Resource:
    margins = {f"content_margin_{side}": padding for side in ("left", "top", "right", "bottom")}
    corners = {f"corner_radius_{y}_{x}": round(radius) for y in ("top", "bottom") for x in ("left", "right")}
    return Resource("StyleBoxFlat", margins | {"bg_color": color(parse_color(background))} | corners)


def _image_style(image: Resource | None, border: float, padding_x: float, padding_y: float, **more: object) -> Resource:
    paddings = {"left": padding_x, "top": padding_y, "right": padding_x, "bottom": padding_y}
    margins = {f"content_margin_{side}": it for side, it in paddings.items()}
    margins |= {f"texture_margin_{side}": border for side in paddings}
    return Resource("StyleBoxTexture", {"texture": image, **margins, **more})


def _english(text: str, context: Context) -> str:
    key = text.removeprefix(_TRANSLATED)
    return str(context.level["strings"].get("en", {}).get(key, key)) if key != text else text


_CONVERTERS = {"UiPanel": _panel, "UiText": _text, "UiImage": _image, "UiBar": _bar, "UiButton": _button}
CONTROL_TYPES = tuple(_CONVERTERS)
