"""Builds a resolved level in a physics world that belongs to another program. docs/your-program.md describes it."""
