"""Exporting from the editor: the dialog, the questions before replacing files, and Export on Save."""
