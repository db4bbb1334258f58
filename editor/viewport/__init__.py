"""View options, picking, helper lines and camera preview for the viewport. Its widgets are in panels."""
