"""Skeletal animation, and nodes that follow or rotate a model's bones."""
