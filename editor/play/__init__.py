"""Playing the open scene, and keeping what is changed during play."""
