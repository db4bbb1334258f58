"""A gamepad for tests, made with SDL's virtual game controller."""

from diorama.runtime.host.input.gamepad_source import sdl2


class VirtualGamepad:
    def __init__(self):
        sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
        self._index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self._joystick = sdl2.SDL_JoystickOpen(self._index)
        for trigger in ("TRIGGERLEFT", "TRIGGERRIGHT"):
            self.axis(trigger, -1)

    def button(self, name, down):
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, getattr(sdl2, f"SDL_CONTROLLER_BUTTON_{name}"), down)

    def axis(self, name, value):
        axis = getattr(sdl2, f"SDL_CONTROLLER_AXIS_{name}")
        raw = -32768 if value == -1 else max(round(value * 32767), -32768)
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, raw)

    def unplug(self):
        if self._joystick:
            sdl2.SDL_JoystickDetachVirtual(self._index)
            sdl2.SDL_JoystickClose(self._joystick)
            self._joystick = None

    def close(self):
        self.unplug()
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
