"""The rows and values that the inspector shows. Its widgets are in panels."""
