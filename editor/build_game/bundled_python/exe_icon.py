"""Gives a Windows executable an icon, through Windows' own functions for editing resources."""

import ctypes
import io
import struct
import sys
import tempfile
from ctypes import wintypes
from pathlib import Path

from PIL import Image

from diorama.runtime.scene.files import retried

_SIDES = (16, 24, 32, 48, 64, 256)
_RT_ICON, _RT_GROUP_ICON = 3, 14


def with_icon(executable: bytes, icon_png: bytes) -> bytes:
    """Returns the executable with that icon in place of all its resources. Raises OSError."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "launcher")
        path.write_bytes(executable)
        retried(lambda: _replace_resources(path, _icon_resources(icon_png)))
        return path.read_bytes()


def _icon_resources(icon_png: bytes) -> dict[tuple[int, int], bytes]:
    """Returns an image of each size, and the group that lists them, by their types and numbers."""
    resources = {}
    group = struct.pack("<HHH", 0, 1, len(_SIDES))
    image = Image.open(io.BytesIO(icon_png)).convert("RGBA")
    for number, side in enumerate(_SIDES, start=1):
        png = io.BytesIO()
        image.resize((side, side), Image.Resampling.LANCZOS).save(png, "PNG")
        resources[_RT_ICON, number] = png.getvalue()
        group += struct.pack("<BBxxHHIH", side % 256, side % 256, 1, 32, png.tell(), number)
    return resources | {(_RT_GROUP_ICON, 1): group}


def _replace_resources(path: Path, resources: dict[tuple[int, int], bytes]) -> None:
    if sys.platform != "win32":
        raise OSError("Only Windows can edit an executable's resources.")
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.BeginUpdateResourceW.restype = wintypes.HANDLE
    update = wintypes.HANDLE(kernel.BeginUpdateResourceW(str(path), True))
    is_written = bool(update) and all(
        kernel.UpdateResourceW(update, wintypes.LPVOID(kind), wintypes.LPVOID(number), 0, content, len(content))
        for (kind, number), content in resources.items()
    )
    if not (update and kernel.EndUpdateResourceW(update, not is_written) and is_written):
        raise ctypes.WinError(ctypes.get_last_error())
