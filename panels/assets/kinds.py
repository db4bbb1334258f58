"""The icon and the name by which the Assets panel shows each kind of file."""

from pathlib import Path

from PySide6.QtGui import QIcon

from diorama.panels.theme import icon
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES, MODEL_SUFFIXES
from diorama.runtime.assets.material_format import MATERIAL_SUFFIX
from diorama.runtime.assets.sounds import SOUND_SUFFIXES
from diorama.runtime.input.tape import SUFFIX as TAPE_SUFFIX
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_SUFFIX
from diorama.runtime.scene.scene_file import SUFFIX as SCENE_SUFFIX

_PROJECT_SUFFIX = ".project.json"
_DOUBLE_SUFFIXES = (SCENE_SUFFIX, TILE_SET_SUFFIX, MATERIAL_SUFFIX, TAPE_SUFFIX, _PROJECT_SUFFIX)
_ICONS = {
    "movie-open-outline": (SCENE_SUFFIX, ".tscn"),
    "grid": (TILE_SET_SUFFIX,),
    "texture-box": (MATERIAL_SUFFIX, ".mtl"),
    "record-rec": (TAPE_SUFFIX,),
    "cog-outline": (_PROJECT_SUFFIX,),
    "cube-outline": (*MODEL_SUFFIXES, ".fbx", ".blend", ".stl", ".dae"),
    "file-image-outline": (*IMAGE_SUFFIXES, ".hdr", ".exr", ".svg", ".psd", ".kra", ".xcf"),
    "file-music-outline": (*SOUND_SUFFIXES, ".flac", ".opus", ".mid"),
    "file-video-outline": (".mp4", ".webm", ".ogv"),
    "format-font": (".ttf", ".otf", ".woff", ".woff2", ".fnt"),
    "language-python": (".py",),
    "file-code-outline": (".gd", ".js", ".ts", ".lua", ".glsl", ".xml", ".tsx", ".html"),
    "code-json": (".json",),
    "file-document-outline": (".txt", ".md", ".pdf", ".csv", ".toml", ".yaml", ".yml"),
    "folder-zip-outline": (".zip", ".7z", ".gz", ".tar"),
}
_ICON_BY_SUFFIX = {suffix: name for name, suffixes in _ICONS.items() for suffix in suffixes}


def split_name(file: Path) -> tuple[str, str]:
    """Returns a file's stem and its suffix, which may be a double one such as `.scene.json`."""
    suffix = next((it for it in _DOUBLE_SUFFIXES if file.name.lower().endswith(it)), file.suffix)
    length = len(file.name) - len(suffix)
    return file.name[:length], file.name[length:]


def kind_icon(file: Path) -> QIcon:
    return icon(f"mdi6.{_ICON_BY_SUFFIX.get(split_name(file)[1].lower(), 'file-outline')}", "off")


def is_sound(file: Path) -> bool:
    return file.suffix.lower() in SOUND_SUFFIXES
