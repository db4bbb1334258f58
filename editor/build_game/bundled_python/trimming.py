"""Says which files of an installed package a build leaves out."""

import re

_NEVER_NEEDED = re.compile(
    r"(.*/)?(__pycache__|tests|__pyinstaller|_pyinstaller)/.*|.*\.(pyi|pxd|pyx|h|a|lib)|[^/]*\.pth|\.\./.*|.*/py\.typed"
)

_QT_MODULES = "Core|Gui|Widgets|OpenGL|OpenGLWidgets"
_QT_PLUGINS = (
    "platforms/(lib)?q(xcb|windows|cocoa)|xcbglintegrations/|styles/|platforminputcontexts/lib(compose|ibus)"
    "|platformthemes/libqxdgdesktopportal"
)

# For each top-level folder, the only files inside it that Diorama uses.
_KEPT = {
    "PySide6": re.compile(
        rf"\w+\.pyc?|support/.*|(lib)?pyside6\..*|(msvcp|vcruntime|concrt).*|Qt({_QT_MODULES})\..*"
        rf"|(Qt/lib/)?(lib)?(Qt6?({_QT_MODULES}|DBus|XcbQpa)\.|icu).*|(Qt/)?plugins/({_QT_PLUGINS}).*"
    ),
    "OpenGL": re.compile(r"(?!(raw/)?(GLE|GLES\d|GLSC2|GLU|GLUT|Tk|osmesa)/|(GLX|WGL)/[A-Z]+/).*"),
    "PIL": re.compile(r"(?!_avif\.|_imagingtk\.).*"),
    "pillow.libs": re.compile(r"(?!libavif).*"),
    "numpy": re.compile(r"(?!distutils/|_core/include/|random/_examples/).*"),
    "pymunk": re.compile(r"(?!examples/).*"),
    "scipy": re.compile(r"[^/]+|(\.dylibs|_lib|_external|constants|linalg|ndimage|sparse|spatial|special)/.*"),
    "sdl2": re.compile(r"(?!examples/|test/).*"),
    "sdl2dll": re.compile(r"(?!dll/(lib)?(SDL2_(image|ttf|gfx)|avif|dav1d|tiff|webp)).*"),
}
_UNUSED = re.compile(r"pybullet_\w+/.*|eglRenderer\..*")


def is_needed_by_any_program(name: str) -> bool:
    return not _NEVER_NEEDED.fullmatch(name)


def is_needed_by_diorama(name: str) -> bool:
    folder, _, rest = name.partition("/")
    return bool(_KEPT[folder].fullmatch(rest)) if folder in _KEPT else not _UNUSED.fullmatch(name)
