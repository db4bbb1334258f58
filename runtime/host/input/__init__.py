"""Keyboard, mouse, touch and gamepad input from Qt and SDL, and the dialog that rebinds it."""
