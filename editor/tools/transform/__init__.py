"""The tools that move, rotate and scale nodes, and the handles of waypoints."""
