"""Finds the Linux libraries that the copied binaries link to, and that a player's desktop may lack."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.bundled_python.elf import is_elf, needed_libraries, soname
from diorama.runtime.scene.problems import SceneError

# Every desktop has these, and its graphics driver and fonts work only with its own versions of them.
_LEFT_TO_THE_DESKTOP = re.compile(
    r"ld-linux.*|lib(c|m|dl|rt|util|resolv|pthread|stdc\+\+|gcc_s|z|zstd|expat|uuid|GL|EGL|GLX|OpenGL|drm|X11|X11-xcb"
    r"|xcb|wayland-\w+|fontconfig|freetype|dbus-1|g(lib|thread|object|io|module)-2\.0)\.so.*"
)


def system_libraries(files: Mapping[str, Source]) -> dict[str, Path]:
    """Returns the libraries to copy along with `files`, by name. Raises SceneError if one is not installed."""
    paths = [it for it in files.values() if isinstance(it, Path)]
    binaries = [it for it in paths if (".so" in it.name or not it.suffix[1:].isalpha()) and is_elf(it)]
    present = {*(name.rpartition("/")[2] for name in files), *map(soname, binaries)}
    libraries: dict[str, Path] = {}
    while binaries:
        users = {name: binary for binary in binaries for name in needed_libraries(binary)}
        wanted = {name: it for name, it in users.items() if not (name in present or _LEFT_TO_THE_DESKTOP.match(name))}
        found = {name: _locate(name, binary) for name, binary in wanted.items()}
        libraries |= found
        present.update(found)
        binaries = list(found.values())
    return dict(sorted(libraries.items()))


def _locate(name: str, binary: Path) -> Path:
    # In the standalone app, the search path starts at $ORIGIN, which ldd would take for the binary's folder.
    search_path = os.environ.get("LD_LIBRARY_PATH", "").replace("$ORIGIN", ".")
    listing = subprocess.run(
        ["ldd", binary],
        capture_output=True,
        cwd=Path(sys.executable).parent,
        env={"PATH": os.defpath + os.pathsep + os.environ.get("PATH", ""), "LD_LIBRARY_PATH": search_path},
    )
    if not (match := re.search(rf"^\s*{re.escape(name)} => (.+) \(0x", os.fsdecode(listing.stdout), re.MULTILINE)):
        message = f"This needs the library {name}, which is not installed. Install it, then build again."
        raise SceneError.in_file(binary, "missing-library", message)
    return Path(sys.executable).parent / match[1]
