"""The geometry of solids and their cuts. All but `specs` import manifold3d, so import them only when needed."""
