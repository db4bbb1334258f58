"""The 3D engine, on pybullet."""
