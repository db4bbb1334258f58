"""Runs a build as on a player's machine, and sees what it has loaded."""

import os

from diorama.editor.build_game.bundled_python.launcher import LAUNCHER_SUFFIX
from tests.support.systems import IS_WINDOWS

_ON_LINUX = """
def loaded_libraries():
    return [line.split(None, 5)[-1].strip() for line in open("/proc/self/maps") if ".so" in line]
"""

_ON_WINDOWS = """
def loaded_libraries():
    import ctypes
    modules, size, name = (ctypes.c_void_p * 2000)(), ctypes.c_uint32(), ctypes.create_unicode_buffer(2000)
    kernel, this_process = ctypes.WinDLL("kernel32"), ctypes.c_void_p(-1)
    kernel.K32EnumProcessModules(this_process, modules, ctypes.sizeof(modules), ctypes.byref(size))
    return [name.value for it in modules if it and kernel.GetModuleFileNameW(ctypes.c_void_p(it), name, len(name))]
"""

LOADED_LIBRARIES = _ON_WINDOWS if IS_WINDOWS else _ON_LINUX  # a function for a game's script


def launcher_in(folder, name):
    return folder / f"{name}{LAUNCHER_SUFFIX}"


def bare_environment(home):
    kept = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY", "SYSTEMROOT") if name in os.environ}
    own = {"LOCALAPPDATA": str(home / ".local/share"), "PATH": ""} if IS_WINDOWS else {"HOME": str(home)}
    return kept | own | {"SDL_AUDIODRIVER": "dummy"}


def megabytes(folder):
    block = 4096
    return sum(-(-it.stat().st_size // block) for it in folder.rglob("*")) * block / 1e6
