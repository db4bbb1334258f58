"""The tools that edit colliders and joints, and that inspect the physics world."""
