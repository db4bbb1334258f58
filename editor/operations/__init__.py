"""Editor commands that change a scene, such as adding, grouping, duplicating and connecting nodes."""
