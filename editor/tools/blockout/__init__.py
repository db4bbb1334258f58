"""The tools for blocking out a level: drawing blocks, measuring, and previewing jumps."""
