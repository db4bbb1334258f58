"""The 3D physics backend, built on pybullet."""
