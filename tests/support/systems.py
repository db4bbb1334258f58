"""Marks for the tests that can't run on every system."""

import ctypes
import errno
import os
import sys
import tempfile
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def _can_make_symlinks():
    """Windows lets only administrators and developers make them. Wine reports success, and makes none."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "link")
        try:
            link.symlink_to(folder)
        except OSError:
            return False
        return link.is_symlink()


HAS_SYMLINKS = _can_make_symlinks()
NO_SUCH_FILE = ctypes.FormatError(errno.ENOENT).rstrip(".") if IS_WINDOWS else os.strerror(errno.ENOENT)

needs_symlinks = pytest.mark.skipif(not HAS_SYMLINKS, reason="symbolic links can't be made here")
needs_posix = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no such signal, limit, file or name")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses /proc or X11")


def skip_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"On Windows, {reason}")


def skip_under_wine(defect):
    """Marks a test that should pass on Windows, but meets this defect of Wine."""
    return pytest.mark.skipif(IS_WINE, reason=f"Wine {defect}")
