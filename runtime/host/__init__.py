"""The Qt and SDL side of the runtime: the game view, the HUD's widgets, input devices and sound output."""
