"""The files that go with a level's scene: its assets, scripts and prefabs, and a project if there is none."""

import io
import json
import os
import re
import struct
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from diorama import resources
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES, MODEL_SUFFIXES, dependency_names, dependency_paths
from diorama.runtime.assets.gltf.header import read_header
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetContent, AssetError, ImageData
from diorama.runtime.assets.model_loader import read_model
from diorama.runtime.assets.png import stem_in_data_uri
from diorama.runtime.assets.sounds import SOUND_SUFFIXES, encode_wav, read_sound
from diorama.runtime.assets.synth import synthesise
from diorama.runtime.export.gltf.models.plain_glb import is_stored_plainly, plain_glb
from diorama.runtime.export.godot.text_format import resource_text
from diorama.runtime.export.godot.values import ExternalResource, Resource, quoted
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.level.data import is_embedded, read_level_file
from diorama.runtime.scene.files import is_device_name, is_file, read_file
from diorama.runtime.scene.problems import SceneError

_COPIED_SOUNDS = {"vorbis": ".ogg", "mp3": ".mp3"}
_PROJECT_FILE = "project.godot"
_IMAGE_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}
_TEXT_SUFFIXES = (".txt", ".md", ".json", ".xml", ".yaml", ".yml", ".toml", ".ini")
_MAX_INLINE_CHARACTERS = 20_000
_MAX_NAME_LENGTH = 50
_UID_IN_HEADER = re.compile(rb'\[gd_\w+ [^\n]*?( uid="uid://\w+")')
# Godot skips hidden names, reads a backslash as a slash and "::" as a resource inside a file, and needs UTF-8.
_UNUSABLE_PATH = re.compile(r"/\.|\\|::|[\ud800-\udfff]")


class ProjectFiles:
    """Adds files to the plan. They all go in a folder that is named after the scene, so two levels never share one."""

    def __init__(self, plan: ExportPlan) -> None:
        self._plan = plan
        self._scene_folder = plan.scene.parent
        self._folder = plan.destination.with_name(f"{plan.destination.stem}_assets")
        self._real_destination = plan.destination.parent.resolve() / plan.destination.name
        parents = self._real_destination.parents
        self._project = next((it for it in parents if is_file(it / _PROJECT_FILE)), None)
        if _UNUSABLE_PATH.search(self._resource_path(plan.destination)):
            message = "Godot can't use a name that starts with a dot, holds '\\' or '::', or is not UTF-8."
            raise SceneError.in_file(plan.destination, "unwritable", message)
        self._added: dict[Hashable, ExternalResource] = {}
        self._model_folders: dict[Path, Path] = {}
        self._decoded: dict[str, ImageData] = {}
        self._taken: set[str] = set()

    def project_text(self) -> str | None:
        """Returns the settings of the project that the scene goes into, or None if there is none yet."""
        return read_file(self._project / _PROJECT_FILE).decode(errors="replace") if self._project else None

    def add_project_if_missing(self, name: str, further_sections: str) -> None:
        if not self._project:
            text = resources.text("godot/project.godot.in").format(
                name=quoted(name),
                main_scene=quoted(self._resource_path(self._plan.destination)),
                width=GAME_SIZE[0],
                height=GAME_SIZE[1],
            )
            self._plan.add(self._plan.destination.with_name(_PROJECT_FILE), (text + further_sections).encode())

    def add_level(self, content: bytes) -> None:
        self._plan.add(self._plan.destination, _with_uid_of(self._plan.destination, content))

    def script(self, name: str) -> ExternalResource:
        return self._add_once("Script", "scripts", name, lambda: (".gd", resources.text(f"godot/{name}.gd").encode()))

    def scene(self, name: str, content: bytes) -> ExternalResource:
        return self._add_once("PackedScene", "prefabs", name, lambda: (".tscn", content), key=content)

    def saved(self, resource: Resource, name: str) -> ExternalResource:
        return self._add_once(resource.type, "resources", name, lambda: (".tres", resource_text(resource)), resource)

    def saved_if_large(self, resource: Resource, name: str) -> Resource:
        """Moves a large resource to a file of its own, which keeps the scene quick to save and easy to read."""
        return self.saved(resource, name) if len(resource.key) > _MAX_INLINE_CHARACTERS else resource

    def image(self, file: str) -> ExternalResource:
        def content() -> tuple[str, bytes]:
            original = self._read(file)
            image = Image.open(io.BytesIO(original))
            if image.format in _IMAGE_SUFFIXES:
                return _IMAGE_SUFFIXES[image.format], original
            converted = io.BytesIO()
            image.convert("RGBA").save(converted, "PNG")
            return ".png", converted.getvalue()

        return self._add_once("Texture2D", "images", _stem_of(file, "image"), content, key=file)

    def hdr_image(self, file: str) -> ExternalResource:
        return self._add_once(
            "Texture2D", "images", _stem_of(file, "sky"), lambda: (".hdr", self._read(file)), key=file
        )

    def font(self, file: str) -> ExternalResource:
        def content() -> tuple[str, bytes]:
            original = self._read(file)
            return ".otf" if original.startswith(b"OTTO") else ".ttf", original

        return self._add_once("FontFile", "fonts", _stem_of(file, "font"), content, key=file)

    def decoded_image(self, file: str) -> ImageData:
        if file not in self._decoded:
            self._decoded[file] = read_image(AssetContent(self._read(file), None))
        return self._decoded[file]

    def sound(self, file: str) -> ExternalResource | None:
        """Returns None if the file is not a sound."""

        def content() -> tuple[str, bytes]:
            sound = read_sound(AssetContent(self._read(file), None))
            if sound.codec in _COPIED_SOUNDS:
                return _COPIED_SOUNDS[sound.codec], sound.data
            return ".wav", encode_wav(*sound.decode())  # Godot imports no Opus, and few kinds of WAV file

        try:
            return self._add_once("AudioStream", "sounds", _stem_of(file, "sound"), content, key=file)
        except (AssetError, ValueError):
            return None

    def built_in_sound(self, preset: str) -> ExternalResource:
        return self._add_once("AudioStream", "sounds", preset, lambda: (".wav", synthesise(preset).data))

    def model(self, file: str) -> ExternalResource:
        """Copies a model and the files that it names. Godot imports an OBJ as a mesh, and the others as scenes."""
        if file in self._added:
            return self._added[file]
        if plain := self._decompressed(file):
            self._added[file] = self._add_once(
                "PackedScene", "models", _stem_of(file, "model"), lambda: (".glb", plain), key=file
            )
            return self._added[file]
        if is_embedded(file):
            content = _with_default_scene(self._read(file))
            return self._add_once("PackedScene", "models", "model", lambda: (_gltf_suffix(content), content), key=file)
        self._added[file] = self._copy_model((self._scene_folder / file).resolve())
        return self._added[file]

    def made_from_model(self, file: str, variant: str, make: Callable[[Path], bytes]) -> ExternalResource:
        """Adds a GLB file for each variant of a model. `make` is given the scene's folder."""

        def content() -> tuple[str, bytes]:
            if not is_embedded(file):
                self._plan.sources.append((self._scene_folder / file).resolve())
            return ".glb", make(self._scene_folder)

        name = f"{_stem_of(file, 'model')}_{'edited' if variant else 'parts'}"
        return self._add_once("PackedScene", "edited_models", name, content, key=(file, variant))

    def any_file(self, file: str) -> ExternalResource:
        """Copies a file of any kind. A suffix that Godot might run, or fail to import, is replaced by `.data`."""
        suffix = Path(file).suffix.lower()
        if suffix in SOUND_SUFFIXES and (sound := self.sound(file)):
            return sound
        with suppress(AssetError):
            if suffix in MODEL_SUFFIXES:
                read_model(fetch_asset((self._scene_folder / file).resolve()))
                return self.model(file)
            if suffix in IMAGE_SUFFIXES:
                self.decoded_image(file)
                return self.image(file)
        suffix = suffix if suffix in _TEXT_SUFFIXES else ".data"
        return self._add_once("Resource", "files", Path(file).stem, lambda: (suffix, self._read(file)), key=file)

    def _read(self, file: str) -> bytes:
        if not is_embedded(file):
            self._plan.sources.append((self._scene_folder / file).resolve())
        return read_level_file(file, self._scene_folder)

    def _decompressed(self, file: str) -> bytes | None:
        """Returns a model as a plain GLB if Godot can't read it as it is stored."""
        if file.lower().endswith(".obj") or is_stored_plainly(data := self._read(file)):
            return None
        path = None if is_embedded(file) else (self._scene_folder / file).resolve()
        self._plan.sources += dependency_paths(path) if path else []
        try:
            return plain_glb(AssetContent(data, path))
        except AssetError as error:
            raise SceneError.in_file(path, "unreadable", str(error)) from None

    def _copy_model(self, source: Path) -> ExternalResource:
        names = [it for it in dependency_names(source) if not Path(it).anchor]
        needed = list(filter(is_file, (Path(os.path.normpath(source.parent / it)) for it in names)))
        base = Path(os.path.commonpath([source.parent, *(it.parent for it in needed)]))
        if base not in self._model_folders:  # the files keep their places relative to each other
            self._model_folders[base] = self._new_path(self._folder, "models", "")
        folder = self._model_folders[base]
        for path in needed:
            self._plan.copy(path, folder / path.relative_to(base))
        is_obj = source.suffix.lower() == ".obj"
        content = read_file(source) if is_obj else _with_default_scene(read_file(source))
        suffix = ".obj" if is_obj else _gltf_suffix(content)
        copy = self._new_path(folder / source.parent.relative_to(base), source.stem, suffix)
        self._plan.add(copy, content, made_from=[source])
        return ExternalResource("ArrayMesh" if is_obj else "PackedScene", self._resource_path(copy))

    def _add_once(
        self, type_name: str, folder: str, name: str, make: Callable[[], tuple[str, bytes]], key: Hashable = None
    ) -> ExternalResource:
        """`make` returns the file's suffix and content. Files of one name are told apart by their `key`."""
        key = (folder, key) if key else (folder, None, name)
        if key not in self._added:
            suffix, content = make()
            path = self._new_path(self._folder / folder, name, suffix)
            self._plan.add(path, _with_uid_of(path, content) if suffix in (".tscn", ".tres") else content)
            self._added[key] = ExternalResource(type_name, self._resource_path(path))
        return self._added[key]

    def _new_path(self, folder: Path, name: str, suffix: str) -> Path:
        """Returns an unused path, with a name that is safe on every system."""
        stem = re.sub(r"[^\w-]+", "_", name.lower())[:_MAX_NAME_LENGTH].strip("_") or "file"
        path, number = folder / f"{stem}{suffix}", 1
        while str(path) in self._taken or is_device_name(path.name):
            number += 1
            path = folder / f"{stem}_{number}{suffix}"
        self._taken.add(str(path))
        return path

    def _resource_path(self, path: Path) -> str:
        real = self._real_destination.parent / path.relative_to(self._plan.destination.parent)
        return "res://" + real.relative_to(self._project or self._real_destination.parent).as_posix()


def _with_uid_of(replaced: Path, content: bytes) -> bytes:
    """Returns a scene or resource with the UID that Godot gave the file that it replaces, if it gave one.

    The project's main scene and the user's own scenes name the file by that UID.
    """
    try:
        found = _UID_IN_HEADER.match(read_file(replaced))
    except SceneError:
        return content
    return content.replace(b"]", found[1] + b"]", 1) if found else content


def _gltf_suffix(model: bytes) -> str:
    """Godot imports a file by its suffix, and Diorama by its content."""
    return ".glb" if model.startswith(b"glTF") else ".gltf"


def _with_default_scene(model: bytes) -> bytes:
    """Returns a glTF or GLB file that names its first scene if it named none, as Godot would otherwise warn."""
    header = read_header(model)
    if "scene" in header or not header.get("scenes"):
        return model
    text = json.dumps(header | {"scene": 0}).encode()
    if not model.startswith(b"glTF"):
        return text
    text += b" " * (-len(text) % 4)
    rest = model[20 + int.from_bytes(model[12:16], "little") :]
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def _stem_of(file: str, if_embedded: str) -> str:
    return (stem_in_data_uri(file) or if_embedded) if is_embedded(file) else Path(file).stem
