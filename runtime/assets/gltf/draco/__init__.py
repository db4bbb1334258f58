"""Decompresses primitives that use KHR_draco_mesh_compression."""
