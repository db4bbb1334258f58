"""Where a body's collider is stored, and which shapes can't be stretched."""

COLLIDER_ADDRESS = ("props", "collider")
ROUND_AXES = {"sphere": [0, 1, 2], "cylinder": [0, 2], "capsule": [0, 2]}  # the axes that share one radius
