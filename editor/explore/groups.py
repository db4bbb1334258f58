"""The groups by which a designer marks nodes for Explore."""

TARGET_GROUP = "explore-target"
OUT_OF_BOUNDS_GROUP = "out-of-bounds"
DECORATION_GROUP = "decoration"
