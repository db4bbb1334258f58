"""The scene tree dock, with its item model and its filter."""
