"""Changed values for the tests that try every prop of every node type."""

from diorama.runtime.nodes.physics.collision_layers import LayerNames
from diorama.runtime.nodes.visual.model_parts import PartSettings
from diorama.runtime.scene.fields.containers import Variant
from diorama.runtime.scene.fields.custom_properties import CustomProperties
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.geometry import ImageRegion, PointList
from diorama.runtime.scene.fields.grids import NumberRows
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice, Color


def changed_value(field, value):
    """Returns a different value for a field, or None for a kind whose value each test chooses for itself."""
    if isinstance(field, Flag):
        return not value
    if isinstance(field, LayerNames):
        return ["other"]
    if isinstance(field, Choice):
        return next(it for it in field.choices if it != value)
    if isinstance(field, Color):
        return "#123456"
    if isinstance(field, Number):
        return field.clamp(value + 2) if value < field.maximum else field.clamp(value / 2)
    if isinstance(field, Variant):
        return {"shape": "capsule", "radius": 2, "height": 3}
    if isinstance(field, ImageRegion):
        return [1, 2, 4, 3]
    if isinstance(field, PointList):
        return [[0, 0], [40, 0], [10, 10], [0, 30]]
    if isinstance(field, CustomProperties):
        return {"hitPoints": {"type": "number", "value": 3}}
    if isinstance(field, PartSettings):
        return {"Body": {"materialFile": "builtin:grid-red"}}
    if isinstance(field, NumberRows):
        return [[4, 0, 0], [6, 1, 0]]
    return None
