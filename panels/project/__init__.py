"""The Project Settings window."""
