"""Importers for the files of other editors."""
