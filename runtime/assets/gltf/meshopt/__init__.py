"""Decompresses buffer views that use EXT_meshopt_compression or KHR_meshopt_compression."""
