"""Editing tile set files, and autotiling with their terrains."""
