"""Keeps the right plug-ins loaded: those that are installed, and those of the current scene's trusted folder."""

import importlib
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from diorama.editor.messages import Messages
from diorama.editor.path_watcher import PathWatcher
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.plugins import sources, tracebacks
from diorama.editor.plugins.exit_guard import ExitGuard
from diorama.editor.plugins.plugin import Plugin, PluginState
from diorama.editor.plugins.sources import PLUGIN_FOLDER_NAME, FileSource, InstalledSource, PluginSource
from diorama.editor.settings.script_trust import are_plugins_trusted
from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.core.watchdog import watchdog
from diorama.runtime.scene.files import FileStamp
from diorama.runtime.tree.scripts.script_folder import stamps_in

_SWITCHES_KEY = "plugins"
_DEBOUNCE_MILLISECONDS = 200  # a text editor may write a file in several steps


class PluginManager(QObject):
    changed = Signal()  # a plug-in was found, loaded, unloaded or has failed

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, messages: Messages) -> None:
        super().__init__()
        self.has_started = False
        self._scenes = scenes
        self._play_mode = play_mode
        self._messages = messages
        self._create_editor: Callable[[Plugin], object] | None = None
        self._global_plugins: list[Plugin] = []
        self._project_plugins: list[Plugin] = []
        self._project: tuple[Path | None, bool, dict[Path, FileStamp]] = (None, False, {})  # folder, trust and files
        self._names_by_package: dict[str, str] = {}  # of every plug-in that has run, since its timers may outlive it
        self._reported_leftovers: set[str] = set()
        self._exit_guard = ExitGuard(self._is_plugin_module)
        self._watcher = PathWatcher(self)
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
        self._debounce_timer.timeout.connect(self._refresh_when_idle)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda: self._debounce_timer.start())

    @property
    def all(self) -> list[Plugin]:
        return [*self._project_plugins, *self._global_plugins]

    @property
    def project_folder(self) -> Path | None:
        """The folder where the current scene's plug-ins go. An unsaved scene has none."""
        scene = self._scenes.current.document.path
        return scene.parent / PLUGIN_FOLDER_NAME if scene else None

    @property
    def project_files(self) -> list[Path]:
        return [it.source.file for it in self._project_plugins if isinstance(it.source, FileSource)]

    @property
    def untrusted_files(self) -> list[Path]:
        is_trusted = self._project[1]
        return [] if is_trusted else self.project_files

    def start(self, create_editor: Callable[[Plugin], object]) -> None:
        """Loads the plug-ins. `create_editor` returns the object that a plug-in's `register` is given."""
        self.has_started = True
        self._create_editor = create_editor
        for signal in (self._scenes.switched, self._scenes.history_changed):  # saving may move the scene
            signal.connect(self._follow_scene)
        self._load_global_plugins()
        self.refresh_project()

    def refresh_project(self) -> None:
        """Reloads the project's plug-ins if their folder, their trust or any of their files has changed."""
        if not self._create_editor:
            return
        folder = self.project_folder
        project = (folder, bool(folder and are_plugins_trusted(folder.parent)), stamps_in(folder))
        if project != self._project:
            self._project = project
            _unload(self._project_plugins)
            self._load_project_plugins()
        self._watch()

    def reload(self) -> None:
        """Looks for plug-ins again, and reloads them all from their files."""
        _unload(self.all)
        for plugin in self._global_plugins:
            if isinstance(plugin.source, InstalledSource):
                plugin.source.forget_modules()
        importlib.invalidate_caches()
        self._project_plugins, self._project = [], (None, False, {})
        self._load_global_plugins()
        self.refresh_project()

    def switch(self, plugin: Plugin, on: bool) -> None:
        """Switches a plug-in on or off, now and for later launches."""
        save_json_setting(_SWITCHES_KEY, load_json_setting(_SWITCHES_KEY) | {plugin.source.key: on})
        plugin.unload()
        is_global = plugin in self._global_plugins
        plugins = self._global_plugins if is_global else self._project_plugins
        replacement = plugins[plugins.index(plugin)] = self._new_plugin(plugin.source)
        self._load([replacement], is_trusted=is_global or self._project[1])

    def handle_uncaught(self, error: BaseException) -> bool:
        """Deals with an exception from a plug-in's own Qt slot or event handler. Returns False for any other."""
        lines = [it for it in tracebacks.lines_of(error) if self._is_plugin_module(it.module_name)]
        if not lines:
            # A method of the API may be a slot itself, as with `partial(scene.select, nodes)`.
            owner = getattr(tracebacks.outermost_receiver(error), "_plugin", None)
            if isinstance(owner, Plugin):
                owner.report(error)
            return isinstance(owner, Plugin)
        package = tracebacks.top_package(lines[0].module_name)
        candidates = [it for it in self.all if tracebacks.top_package(it.module_name) == package]
        candidates = [it for it in candidates if it.state in (PluginState.ON, PluginState.FAILED)]
        # One installed package may have several plug-ins.
        nearest = [it for line in lines for it in candidates if f"{line.module_name}.".startswith(f"{it.module_name}.")]
        if candidates:
            (nearest or candidates)[0].report(error)
        elif package not in self._reported_leftovers:
            self._reported_leftovers.add(package)
            cause = tracebacks.describe(error, [lines[0].location])
            name = self._names_by_package[package]
            self._messages.warned.emit(f"Code of the plug-in {name} still ran after it was switched off. {cause}")
        return True

    def close(self) -> None:
        self._create_editor = None
        self._watcher.blockSignals(True)
        self._debounce_timer.stop()
        _unload(self.all)
        self._exit_guard.uninstall()

    def _is_plugin_module(self, name: str) -> bool:
        return tracebacks.top_package(name) in self._names_by_package

    def _load_global_plugins(self) -> None:
        installed: Sequence[PluginSource] = []
        try:
            installed = sources.installed_sources()
        except Exception as error:  # any package's damaged entry_points.txt causes this
            cause = tracebacks.describe(error, [])
            self._messages.logged.emit(f"The installed plug-ins could not be listed. {cause}", True)
        self._global_plugins = [self._new_plugin(it) for it in (*installed, *sources.example_sources())]
        self._load(self._global_plugins, is_trusted=True)

    def _load_project_plugins(self) -> None:
        folder, is_trusted, _ = self._project
        self._project_plugins = [self._new_plugin(FileSource(it)) for it in sources.plugin_files(folder)]
        self._load(self._project_plugins, is_trusted)

    def _new_plugin(self, source: PluginSource) -> Plugin:
        plugin = Plugin(source, self._scenes, self._play_mode, self._messages)
        plugin.failed.connect(self._remove_failed, Qt.ConnectionType.QueuedConnection)
        return plugin

    def _load(self, plugins: list[Plugin], is_trusted: bool) -> None:
        switches = load_json_setting(_SWITCHES_KEY)
        for plugin in plugins:
            if not switches.get(plugin.source.key, not plugin.source.is_example):
                plugin.state = PluginState.OFF
            elif not is_trusted:
                plugin.state = PluginState.UNTRUSTED
            elif self._create_editor:
                self._exit_guard.install()
                plugin.prepare()
                self._names_by_package[tracebacks.top_package(plugin.module_name)] = plugin.name
                watchdog.plugin_packages.add(tracebacks.top_package(plugin.module_name))
                watchdog.start()
                plugin.load(self._create_editor(plugin))
                if plugin.is_on:
                    self._messages.logged.emit(f"Loaded the plug-in {plugin.name}", False)
                else:
                    plugin.unload()  # at once, so that its ids and shortcuts are free for the next
        self.changed.emit()

    def _remove_failed(self) -> None:
        _unload([it for it in self.all if it.state is PluginState.FAILED])
        self.changed.emit()

    def _follow_scene(self) -> None:
        if self.project_folder != self._project[0]:
            self.refresh_project()

    def _refresh_when_idle(self) -> None:
        """Waits for a drag or a modal dialog to end, since a plug-in may be behind either."""
        if self._scenes.current.document.has_open_transaction or QGuiApplication.modalWindow():
            self._debounce_timer.start()
        else:
            self.refresh_project()

    def _watch(self) -> None:
        """Watches the files and their folders, since most programs save by replacing a file, and one may appear."""
        folder, _, stamps = self._project
        wanted = {str(it) for path in stamps for it in (path, path.parent)}
        if folder and folder.parent.is_dir():
            wanted.add(str(folder.parent))
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))


def _unload(plugins: list[Plugin]) -> None:
    for plugin in reversed(plugins):
        plugin.unload()
