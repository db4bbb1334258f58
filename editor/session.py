"""Creates and connects the parts of one editor window's state."""

from diorama.editor.assets.loader import AssetLoader
from diorama.editor.checks.built_in.meshes import ConcaveModel
from diorama.editor.checks.penetration_tracker import PenetrationTracker
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.colliders.convex_splitter import ConvexSplitter
from diorama.editor.edited_scene import EditedScene
from diorama.editor.exploring.runner import ExploreRunner
from diorama.editor.file_moves.mover import FileMover
from diorama.editor.importers.built_in import BUILT_IN_IMPORTERS
from diorama.editor.messages import Messages
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.plugins.manager import PluginManager
from diorama.editor.project.documents import ProjectDocuments
from diorama.editor.registry import Registry
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.toolbox import Toolbox
from diorama.editor.viewport.view_options import ViewOptions
from diorama.editor.walkable.tracker import WalkableTracker
from diorama.runtime.export.built_in import BUILT_IN_EXPORTERS


class Session:
    """Holds the parts, each of which has its own signals. A panel that needs only a few of them takes those."""

    def __init__(self, edited_scene: EditedScene) -> None:
        self.messages = Messages()
        self.view_options = ViewOptions()
        self.assets = AssetLoader(edited_scene.project.assets)
        self.scenes = OpenScenes(edited_scene, self.view_options.preferences, self.messages)
        self.file_mover = FileMover(self.scenes, self.assets, self.messages)
        self.checks = CheckRunner(self.scenes)
        self.play_mode = PlayMode(self.scenes, self.checks)
        self.projects = ProjectDocuments(self.scenes, self.play_mode)
        self.file_mover.moved.connect(self.projects.follow_moved_files)
        self.toolbox = Toolbox(self.scenes)
        self.penetrations = PenetrationTracker(self.scenes, self.checks)
        self.exporters = Registry("exporter", BUILT_IN_EXPORTERS)
        self.importers = Registry("importer", BUILT_IN_IMPORTERS)
        self.splitter = ConvexSplitter(self.scenes, self.messages)
        self.checks.background_fixes[ConcaveModel.id] = self.splitter.start
        self.plugins = PluginManager(self.scenes, self.play_mode, self.messages)
        self.assets.loaded.connect(self.checks.schedule)  # a model may have changed a collider
        self.assets.loaded.connect(self.play_mode.preparation.invalidate)
        self.walkable = WalkableTracker(self.scenes)
        self.assets.loaded.connect(self.walkable.invalidate)
        self.explore = ExploreRunner(self.scenes, self.messages)
        self.assets.loaded.connect(self.explore.check_for_changes)

    def close(self) -> None:
        self.walkable.close()
        self.explore.close()
        self.play_mode.stop()
        self.play_mode.preparation.close()
        self.splitter.cancel()
        self.scenes.commit_pending()
        for part in (self.plugins, self.checks, self.toolbox, self.assets, self.view_options, self.scenes):
            part.close()
