"""The colours of the walkable surface, which its legend shows too."""

REACHED_COLOR = (0.1, 0.5, 1.0)
CUT_OFF_COLOR = (1.0, 0.62, 0.2)
WAY_COLOR = (1.0, 1.0, 1.0)
