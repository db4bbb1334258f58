"""The tools and handles for 2D polygons and camera limits."""
