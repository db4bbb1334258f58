"""Widgets and layouts that several panels share."""
