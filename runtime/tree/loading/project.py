"""The project file, scripts, prefabs and assets that a scene uses, and the limits on a scene's size."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import ProjectFile, find_project_file
from diorama.runtime.scene.scene_file import MAX_NODES, SceneFile, TooManyNodesError, raw_nodes
from diorama.runtime.scene.scene_settings import dimension_of
from diorama.runtime.scene.urls import is_remote, resolve_url, why_unresolved
from diorama.runtime.tree.scripts.script_folder import ScriptFolder

MAX_DEPTH = 100
MAX_ELEMENTS = 5_000_000
TOO_MANY_ELEMENTS = (
    f"The scene has more than {MAX_ELEMENTS:,} terrain points, tiles, plants, voxels and instances in all."
)


class TreeSize(NamedTuple):
    nodes: int
    height: int


_SINGLE_NODE = TreeSize(1, 1)


class PrefabError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Project:
    """Caches each prefab, so that the preview and Play see the same one. `read` can supply unsaved prefabs."""

    def __init__(
        self,
        read: Callable[[Path], SceneFile] = SceneFile.read,
        assets: AssetLibrary | None = None,
        script_folder: ScriptFolder | None = None,
        top: Path | None = None,
    ) -> None:
        """No project file is looked for above the folder `top`."""
        self.autoload_trees: dict[Path, Any] = {}  # the cache of `autoload_previews`
        self._top = top
        self._project_files: dict[Path, ProjectFile | None] = {}  # by the folder of a scene
        self.assets = assets or AssetLibrary()
        self.files: dict[Path, FileStamp] = {}  # the stamp of each script, prefab and project file when it was read
        self.read = read
        self._prefabs: dict[tuple[Path, str], SceneFile | PrefabError] = {}
        self.script_folder = script_folder or ScriptFolder()
        self.set_script_folder(self.script_folder)

    def set_script_folder(self, folder: ScriptFolder) -> None:
        """Switches to a script folder. Existing nodes keep their classes until `TreeBuilder.reload_scripts`."""
        self.files = {path: it for path, it in self.files.items() if path not in self.script_folder.stamps}
        self.files |= folder.stamps
        self.script_folder = folder
        self.autoload_trees = {}
        self.types = {node_type.__name__: node_type for node_type in BUILT_IN_TYPES} | folder.types
        self.scripts = {kind.__name__: kind for kind in BUILT_IN_BEHAVIORS} | folder.behaviors

    def file_of(self, scene: SceneFile) -> ProjectFile | None:
        """Returns the project that a scene is in, as it was when first read, so that a game's restarts repeat."""
        if scene.folder not in self._project_files:
            path = find_project_file(scene.folder, self._top)
            if path:
                self.files[path] = file_stamp(path)
            self._project_files[scene.folder] = ProjectFile.read(path) if path else None
        return self._project_files[scene.folder]

    def forget_project_files(self) -> None:
        self._project_files = {}

    def behavior(self, name: str, dimension: int) -> type[Behavior] | None:
        kind = self.scripts.get(name)
        return kind if kind and kind.dimension in (None, dimension) else None

    def behaviors(self, dimension: int) -> dict[str, type[Behavior]]:
        return {name: kind for name, kind in self.scripts.items() if kind.dimension in (None, dimension)}

    def prefab(self, url: str, holder: SceneFile) -> SceneFile:
        """Returns the scene that `holder` instances as `url`. Raises PrefabError."""
        key = (holder.path, url)
        if key not in self._prefabs:
            try:
                self._prefabs[key] = self._load(url, holder)
            except PrefabError as error:
                self._prefabs[key] = error
        prefab = self._prefabs[key]
        if isinstance(prefab, PrefabError):
            raise prefab.with_traceback(None)
        return prefab

    def invalidate_changed_prefabs(self) -> set[Path]:
        """Drops the prefabs that have changed on disk from the cache, and returns their paths."""
        changed = {path for path, it in self.files.items() if file_stamp(path) != it} - self.script_folder.stamps.keys()
        if changed:
            self.autoload_trees = {}
            for holder, url in list(self._prefabs):
                if resolve_url(url, holder.parent) in changed:
                    del self._prefabs[holder, url]
        self.files = {path: stamp for path, stamp in self.files.items() if path not in changed}
        return changed

    def check_size_limits(self, scene: SceneFile) -> None:
        nodes, height = self.size_of(scene)
        if nodes > MAX_NODES or height > MAX_DEPTH:
            raise too_many_nodes(scene)

    def size_of(self, scene: SceneFile) -> TreeSize:
        """Measures a scene without building it, so that exponentially nested prefabs are refused at once."""
        sizes: dict[Path, TreeSize] = {}
        path = scene.path  # the functions below form a cycle, which must not keep the whole scene alive

        def of_file(file: SceneFile, depth: int) -> TreeSize:
            if depth > MAX_DEPTH:
                raise SceneError.in_file(path, "too-large", f"Prefabs nest more than {MAX_DEPTH} deep.")
            if file.path not in sizes:
                sizes[file.path] = _SINGLE_NODE  # a placeholder that ends a cycle, which its node reports
                nodes = height = levels_above = 0
                level = [file.data["root"]]
                while level:
                    level_sizes = [of_node(raw, file, depth) for raw in level]
                    nodes += sum(it.nodes for it in level_sizes)
                    height = max(height, levels_above + max(it.height for it in level_sizes))
                    levels_above += 1
                    level = [child for raw in level for child in raw.get("children", ())]
                sizes[file.path] = TreeSize(nodes, height)
            return sizes[file.path]

        def of_node(raw: Json, file: SceneFile, depth: int) -> TreeSize:
            try:
                url = raw.get("instance")
                return of_file(self.prefab(url, file), depth + 1) if isinstance(url, str) else _SINGLE_NODE
            except PrefabError as error:
                return TreeSize(MAX_NODES + 1, 1) if error.code == "too-large" else _SINGLE_NODE

        return of_file(scene, 0)

    def _load(self, url: str, holder: SceneFile) -> SceneFile:
        if is_remote(url):
            raise PrefabError("missing-prefab", f"The prefab '{url}' is not a local file, and Diorama uses no network.")
        if (path := resolve_url(url, holder.folder)) is None:
            raise PrefabError("missing-prefab", f"Prefab {url!r}: {why_unresolved(url)}")
        self.files[path] = file_stamp(path)
        try:
            prefab = self.read(path)
        except SceneError as error:
            code = "too-large" if isinstance(error, TooManyNodesError) else "missing-prefab"
            raise PrefabError(code, f"Prefab '{url}': {error.cause}") from None
        if (dimension := dimension_of(prefab.data)) != dimension_of(holder.data) and not fits_both_dimensions(prefab):
            raise PrefabError("wrong-dimension", f"The prefab '{url}' is a {dimension}D scene, and this one is not.")
        return prefab


def fits_both_dimensions(scene: SceneFile) -> bool:
    """Returns whether a scene has nothing 2D or 3D in it, as a HUD or a score has not."""
    nodes = raw_nodes(scene.data["root"])
    return "physics" not in scene.data and not any("instance" in it or _is_spatial(it.get("type")) for it in nodes)


def _is_spatial(type_name: Json) -> bool:
    """A type that is not built in may be of either dimension, so it counts too."""
    return not any(it.__name__ == type_name and it.dimension is None for it in BUILT_IN_TYPES)


def too_many_nodes(scene: SceneFile) -> SceneError:
    message = f"With its prefabs expanded, the scene has more than {MAX_NODES:,} nodes, or nests over {MAX_DEPTH} deep."
    return SceneError.in_file(scene.path, "too-large", message)
