"""Reads Tiled's files, in XML or JSON and of any version, into the classes of `model`."""
