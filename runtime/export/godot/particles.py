"""Converts particle emitters to CPU particles, which every one of Godot's renderers draws."""

import math

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import Resource, packed, vector
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json

_METRES_PER_PIXEL = 0.01
_DOT_PIXELS = 64
_SOFT_DOT = Resource(
    "GradientTexture2D",
    gradient=Resource(
        "Gradient", offsets=packed("Float32", [0.3, 0.95]), colors=packed("Color", [[1, 1, 1, 1], [1, 1, 1, 0]])
    ),
    fill=1,
    fill_from=vector((0.5, 0.5)),
    fill_to=vector((1, 0.5)),
)
_BILLBOARD_PARTICLES = 3


def convert_particles(node: LevelNode, context: Context) -> GodotNode:
    props, is_3d = node["props"], context.dimension == 3
    converted = GodotNode(context.typed("CPUParticles"))
    shortest, longest = sorted(props["lifetime"])
    amount = min(math.ceil(props["rate"] * longest) or props["burst"], props["maxParticles"])
    if props["rate"] and props["burst"]:
        context.warn(node, f"{node['type']}'s 'burst' is left out, since Godot's emitters either burst or flow.")
    context.warn_if_changed(node, ["drag"], "becomes steady braking, which is only about the same")
    converted.set("emitting", props["emitting"] and amount > 0, True)
    converted.set("amount", max(int(amount), 1), 8)
    converted.set("lifetime", longest, 1.0)
    converted.set("one_shot", not props["rate"], False)
    converted.set("explosiveness", 0.0 if props["rate"] else 1.0, 0.0)
    converted.set("lifetime_randomness", 1 - shortest / longest, 0.0)
    _set_motion(converted, props, is_3d)
    _set_look(converted, props, is_3d)
    return converted


def _set_motion(converted: GodotNode, props: Json, is_3d: bool) -> None:
    unit = _METRES_PER_PIXEL if is_3d else 1.0

    def from_screen(x: float, y: float) -> str:
        return vector((round(x, 6), round(-y, 6), 0) if is_3d else (round(x, 6), round(y, 6)))

    heading = math.radians(props["directionDeg"])
    slowest, fastest = (it * unit for it in sorted(props["speed"]))
    converted.set("direction", from_screen(math.cos(heading), math.sin(heading)))
    converted.set("spread", props["spreadDeg"] / 2, 45.0)
    converted.set("gravity", from_screen(*(it * unit for it in props["gravity"])))
    converted.set("initial_velocity_min", slowest, 0.0)
    converted.set("initial_velocity_max", fastest, 0.0)
    damping = props["drag"] * abs(slowest + fastest) / 4  # steady braking that stops them about as far away
    converted.set("damping_min", damping, 0.0)
    converted.set("damping_max", damping, 0.0)


def _set_look(converted: GodotNode, props: Json, is_3d: bool) -> None:
    blend_mode = int(props["blend"] == "add")
    if is_3d:
        material = Resource(
            "StandardMaterial3D",
            transparency=1,
            blend_mode=blend_mode,
            shading_mode=0,
            vertex_color_use_as_albedo=True,
            vertex_color_is_srgb=True,
            albedo_texture=_SOFT_DOT,
            billboard_mode=_BILLBOARD_PARTICLES,
            billboard_keep_scale=True,
        )
        converted.set("cast_shadow", 0)
        converted.set("mesh", Resource("QuadMesh", material=material))
    else:
        converted.set("material", Resource("CanvasItemMaterial", blend_mode=blend_mode))
        converted.set("texture", _SOFT_DOT)
    largest = max(props["sizeStart"], props["sizeEnd"], 1e-3)
    scale = largest * _METRES_PER_PIXEL if is_3d else largest / _DOT_PIXELS
    converted.set("scale_amount_min", scale, 1.0)
    converted.set("scale_amount_max", scale, 1.0)
    converted.set("scale_amount_curve", _line(props["sizeStart"] / largest, props["sizeEnd"] / largest))
    palette = [parse_color(it) for it in props["paletteColors"]]
    start, end = ((1, 1, 1) if palette else parse_color(props[it])[:3] for it in ("colorStart", "colorEnd"))
    ramp = packed("Color", [[*start, props["alphaStart"]], [*end, props["alphaEnd"]]])
    converted.set("color_ramp", Resource("Gradient", colors=ramp))
    if palette:
        offsets = packed("Float32", [index / len(palette) for index in range(len(palette))])
        colors = packed("Color", [[*it[:3], 1] for it in palette])
        steps = Resource("Gradient", interpolation_mode=1, offsets=offsets, colors=colors)
        converted.set("color_initial_ramp", steps, None)


def _line(start: float, end: float) -> Resource:
    slope = end - start
    points = [vector((0, start)), 0.0, slope, 0, 0, vector((1, end)), slope, 0.0, 0, 0]
    return Resource("Curve", _data=points, point_count=2)
