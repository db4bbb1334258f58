"""What a process asks of its system: cores, memory, and the locale of its C library."""

import contextlib
import ctypes
import gc
import locale
import os
from collections.abc import Iterator
from pathlib import Path

from diorama.runtime.platforms import system


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if system.NAME == "linux" else os.cpu_count() or 1


def trim_memory() -> None:
    """Returns freed memory to the operating system.

    glibc keeps large freed blocks, such as software OpenGL's buffers: 90 MB after some dozens of runs.
    """
    gc.collect()
    if system.NAME == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def is_running_program(path: Path) -> bool:
    """Returns whether a file can't be replaced because it is running, which happens only on Windows."""
    if system.NAME != "win32" or path.suffix != ".exe" or not os.access(path, os.W_OK):
        return False
    try:
        path.open("r+b").close()
    except PermissionError:
        return True
    return False


@contextlib.contextmanager
def utf8_file_names() -> Iterator[None]:
    """Lets a C library open a file by its UTF-8 name, which Windows takes only in that locale."""
    with contextlib.ExitStack() as cleanup:
        if system.NAME == "win32":
            cleanup.callback(locale.setlocale, locale.LC_CTYPE, locale.setlocale(locale.LC_CTYPE))
            locale.setlocale(locale.LC_CTYPE, ".UTF8")
        yield
