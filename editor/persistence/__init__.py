"""Scene files on disk: autosave and recovery, changes by other programs, and copies of the examples."""
