"""The walkable surface of a level, worked out from its colliders, and paths over it."""
