"""Windows' paths to other computers, such as `//nas/art/tree.glb`.

Even asking whether such a file exists makes Windows sign in to that computer with the user's name. So a path from a
file is followed only to a computer that the user has chosen. Other systems reach a share only where it is mounted.
"""

import ctypes
import functools
import os
import re
import string
import time
from pathlib import PurePath

from diorama.runtime.platforms import system

_HOST = re.compile(r"[\\/](?:[\\/]|(?=\?\?))([^\\/]*)")
_DEVICE_PREFIXES = ("", ".", "?", "??")  # what follows one of these can name any computer
_MAX_SHARE_LENGTH = 1024


def host_of(path: str) -> str | None:
    """Returns the computer that a path names, or None for a path that this system looks for on its own drives."""
    match = _HOST.match(path) if system.NAME == "win32" else None
    return match[1].lower() if match else None


def is_on_unknown_host(path: str, folder: PurePath) -> bool:
    """Returns whether a path leads to a computer that neither holds `folder` nor has a share with a drive letter."""
    if (host := host_of(path)) is None:
        return False
    if host in _DEVICE_PREFIXES:
        return True
    own_host = host_of(os.path.abspath(folder))  # noqa: PTH100
    return host != own_host and host not in _mapped_hosts(int(time.monotonic()))


@functools.lru_cache(maxsize=1)
def _mapped_hosts(second: int) -> set[str | None]:
    """Asks Windows at most once a second, since a scene may name thousands of files."""
    return {host_of(_share_of_drive(f"{letter}:")) for letter in string.ascii_uppercase}


def _share_of_drive(drive: str) -> str:
    """Returns the share that a drive such as `Z:` is mapped to, or an empty string."""
    share = ctypes.create_unicode_buffer(_MAX_SHARE_LENGTH)
    _network_library().WNetGetConnectionW(drive, share, ctypes.byref(ctypes.c_uint32(_MAX_SHARE_LENGTH)))
    return share.value


@functools.cache
def _network_library() -> ctypes.CDLL:
    return ctypes.CDLL("mpr.dll")
