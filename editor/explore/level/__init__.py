"""What Explore knows of a level before it plays: the targets, hazards and platforms, and the ways between them."""
