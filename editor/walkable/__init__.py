"""View > Walkable Surface: where a character can walk, worked out in the background as the scene is edited."""
