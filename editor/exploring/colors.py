"""The colours of Explore's map. They also differ in lightness, so that colour-blind users can tell them apart."""

MAP_COLORS = {  # in the order of Access, and then the cells of a trap
    "On foot": (0.08, 0.36, 1.0),
    "By jumping": (0.45, 0.8, 1.0),
    "By a tight jump": (1.0, 0.78, 0.05),
    "Not reached": (0.92, 0.12, 0.42),
    "Trap": (0.33, 0.04, 0.5),
}
