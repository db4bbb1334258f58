"""Keeps the physics backend's bodies and joints in step with the scene tree."""
