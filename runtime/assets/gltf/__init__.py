"""Reads glTF 2.0 and GLB files. `file.GltfFile` is a parsed file, and `model.read_gltf_model` makes it one mesh."""
