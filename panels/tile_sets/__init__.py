"""The tile set editor's window."""
