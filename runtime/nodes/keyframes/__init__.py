"""Keyframe animation: the AnimationPlayer node, the format of its clips, and posing a tree by them."""
