"""What has to be updated when a prop changes."""

from enum import Flag, auto


class Affects(Flag):
    """Each field declares this, and the draw list and the physics world update only what it names."""

    NOTHING = 0  # whatever uses the prop reads it afresh each time
    VISUAL = auto()  # what the node itself draws
    VISIBILITY = auto()  # whether the node and its descendants are drawn
    DRAW_ORDER = auto()
    POSE = auto()
    SHAPE = auto()  # the body's collision shape, or that of the body above, if it is fitted to this node
    BODY = auto()  # a body's parameters in the engine, such as its mass
    VELOCITY = auto()
    JOINT = auto()  # a joint's parameters in the engine
    JOINT_BODIES = auto()  # which bodies a joint holds, and how

    GEOMETRY = VISUAL | SHAPE
