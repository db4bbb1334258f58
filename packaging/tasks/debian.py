"""Installs system packages on Debian and Ubuntu. On a system without apt, it does nothing."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys

from tasks import SetupError

LIBRARIES = [
    "fonts-dejavu-core",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libgl1-mesa-dri",
    "libglib2.0-0",
    "libglx-mesa0",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-xinerama0",
    "libxkbcommon-x11-0",
    "xdotool",
]
XVFB = ["xauth", "xvfb"]


def has_apt() -> bool:
    return sys.platform == "linux" and bool(shutil.which("apt-get") and shutil.which("dpkg-query"))


def require(packages: list[str]) -> None:
    """Installs those that are missing, with sudo if the user is not root."""
    missing = _missing(packages) if has_apt() else []
    if not missing:
        return
    print("Installing system packages:", *missing, flush=True)
    sudo = [] if os.getuid() == 0 else ["sudo"]
    if not sudo or (shutil.which("sudo") and subprocess.call(["sudo", "true"]) == 0):
        subprocess.call([*sudo, "apt-get", "update", "-qq"])  # one broken source should not stop the others
        install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq"]
        if subprocess.call([*sudo, *install, "--no-install-recommends", *missing]) == 0:
            return
    raise SetupError(
        "Some system packages are missing. Run this as root, then try again:\n"
        f"  apt-get update && apt-get install -y {' '.join(missing)}"
    )


def _missing(packages: list[str]) -> list[str]:
    query = ["dpkg-query", "--show", "--showformat", "${Package} ${db:Status-Status}\n"]
    lines = set(subprocess.check_output(query, text=True).splitlines())
    # Some libraries gained a t64 suffix in Debian 13 and Ubuntu 24.04.
    return [it for it in packages if not lines & {f"{it} installed", f"{it}t64 installed"}]
