"""Making and editing a project's file."""
