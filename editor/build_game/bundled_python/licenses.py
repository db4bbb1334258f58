"""Gathers the licences of the third-party software in a build."""

import re
import sys
from collections.abc import Collection

from diorama import resources
from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.bundled_python.interpreter import python_license
from diorama.editor.build_game.bundled_python.packages import Package

LICENSES_FOLDER = "licenses"

# The texts in resources/licenses, for software that is installed without its own, each with the files that it covers.
_NOTICES = {
    "Qt": r"(lib)?Qt6?Core\.",
    "ICU": r"libicu",
    "xcb": r"libxcb-",
    "xkbcommon": r"libxkbcommon",
    "libffi": r"libffi|ffi-\d",
    "OpenSSL": r"lib(ssl|crypto)[.-]",
    "bzip2": r"libbz2",
    "Expat": r"libexpat",
}

_INTRODUCTION = """\
This program is made with Diorama, and holds the software that is listed below.
The folders beside this file hold the texts of the licences.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3.
They are shared libraries in python/packages/PySide6 and python/packages/shiboken6,
and you may replace them with your own versions. Their source code is at
https://download.qt.io/official_releases/

libsndfile is used under the GNU Lesser General Public License, version 2.1.
It is a shared library in python/packages/_soundfile_data, beside the text of that licence,
and you may replace it with your own version. Its source code is at
https://github.com/libsndfile/libsndfile
"""


def license_files(packages: Collection[Package], libraries: Collection[str]) -> dict[str, Source]:
    """Returns the licences of Python, the packages and the system's libraries, with an index."""
    files: dict[str, Source] = {}
    if text := python_license():
        files["Python/LICENSE.txt"] = text
    for package in packages:
        files |= {f"{package.name}/{name}": path for name, path in package.license_files.items()}
    names = [*libraries, *(name.rpartition("/")[2] for package in packages for name in package.files)]
    for notice, pattern in _NOTICES.items():
        if any(re.match(pattern, name) for name in names):
            files[f"{notice}/LICENSE.txt"] = resources.text(f"licenses/{notice}.txt").encode()
    index = [_INTRODUCTION, f"Python {sys.version.split()[0]}: PSF-2.0"]
    if sys.platform == "win32":
        files["launcher/LICENSE.txt"] = resources.text("licenses/distlib-launcher.txt").encode()
        index.append("The launcher, from distlib: BSD-2-Clause")
    for package in sorted((it for it in packages if it.version), key=lambda it: it.name.lower()):
        index.append(f"{package.name} {package.version}" + (f": {package.license}" if package.license else ""))
    if libraries:
        index += ["", "These libraries come from the system that built it:", *libraries]
    files["README.txt"] = "\n".join([*index, ""]).encode()
    return {f"{LICENSES_FOLDER}/{name}": source for name, source in files.items()}
