"""Physics bodies, their colliders, and the joints between them."""
