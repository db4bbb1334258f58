"""One load of one plug-in: its state, the guard around its callbacks, and what to undo when it is unloaded."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.messages import Messages
from diorama.editor.operations.names import ChildNames
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.plugins import tracebacks
from diorama.editor.plugins.sources import FileSource, PluginCode, PluginSource
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.core.errors import ScriptLocation


class PluginState(Enum):
    ON = "On"
    OFF = "Off"
    UNTRUSTED = "Not trusted"
    FAILED = "Failed"


class Plugin(QObject):
    failed = Signal()  # connect to it with a queued connection, since the editor may be in the middle of anything

    def __init__(self, source: PluginSource, scenes: OpenScenes, play_mode: PlayMode, messages: Messages) -> None:
        super().__init__()
        self.source = source
        self.scenes = scenes
        self.play_mode = play_mode
        self.messages = messages
        self.state = PluginState.OFF
        self.error = ""
        self.module_name = ""
        self.transaction: Transaction | None = None  # of its edit, drag or fix, which a further `scene.edit` joins
        self.child_names = ChildNames()  # kept for one block of edits, since finding a free name is slow
        self.is_read_only = False  # one of its callbacks that may not change the scene is running
        self.added: dict[str, list[str]] = {}  # the ids of what it has added, by kind
        self.removals: list[Callable[[], object]] = []  # each takes one of those out of the editor again
        self.unload_callbacks: list[Callable[[], object]] = []  # the plug-in's own
        self._editor: object = None  # a signal that is connected to one of its methods does not keep it alive
        self._code: PluginCode | None = None  # None once it is unloaded, which lets its modules go

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def is_on(self) -> bool:
        return self.state is PluginState.ON

    def prepare(self) -> None:
        """Sets `module_name`, by which its code is recognised. Call it before `load`."""
        self._code = self.source.prepare(lambda line: self.messages.logged.emit(line, False))
        self.module_name = self._code.module_name

    def load(self, editor: object) -> None:
        """Imports the plug-in, and calls its `register` with `editor`."""
        assert self._code is not None
        self.state = PluginState.ON
        self._editor = editor
        if register := self.call(self._code.load, convert=_register_function):
            self.call(register, editor)

    def unload(self) -> None:
        """Removes everything that the plug-in added. If it has failed, this also logs why."""
        if not self._code:
            return
        if self.state is PluginState.FAILED:
            self.messages.logged.emit(f"The plug-in {self.name} failed, and was switched off. {self.error}", True)
        self.is_read_only = True
        while self.unload_callbacks:
            self._call_while_unloading(self.unload_callbacks.pop())
        if self.is_on:
            self.state = PluginState.OFF
        if self.transaction:
            self.transaction.cancel()
        while self.removals:
            self._call_while_unloading(self.removals.pop())
        self.added.clear()
        self._code = self._editor = None

    def call(
        self,
        callback: Callable[..., object],
        *arguments: object,
        may_edit: bool = False,
        convert: Callable[[Any], Any] = lambda result: result,
    ) -> Any:
        """Calls the plug-in's code, and returns its converted result. Returns None if it raises or is switched off."""
        if not self.is_on:
            return None
        was_read_only, self.is_read_only = self.is_read_only, not may_edit
        try:
            return convert(callback(*arguments))
        except BaseException as error:
            self.report(error, callback, may_refuse=may_edit)
            return None
        finally:
            self.is_read_only = was_read_only

    def report(self, error: BaseException, callback: object = None, may_refuse: bool = True) -> None:
        """Warns of a refused edit. Any other exception switches the plug-in off."""
        if not self.is_on:
            return
        if may_refuse and isinstance(error, EditError):
            self.warn(str(error))
        else:
            self.state = PluginState.FAILED
            self.error = self._describe(error, callback)
            self.failed.emit()

    def warn(self, text: str) -> None:
        self.messages.warned.emit(f"{self.name}: {text}")

    def require_on(self) -> None:
        if not self.is_on:
            raise EditError(f"The plug-in {self.name} is switched off.")

    def _call_while_unloading(self, callback: Callable[[], object]) -> None:
        """Logs any exception, so that the rest is still removed. Hiding a plug-in's widget runs its code too."""
        try:
            callback()
        except BaseException as error:
            text = f"The plug-in {self.name} failed while it was unloaded. {self._describe(error, callback)}"
            self.messages.logged.emit(text, True)

    def _describe(self, error: BaseException, callback: object) -> str:
        package = tracebacks.top_package(self.module_name)
        own = partial(_locations_in, package)
        locations = own(tracebacks.lines_of(error)) or own(tracebacks.first_line_of(callback))
        if not locations and isinstance(self.source, FileSource) and not isinstance(error, SyntaxError):
            locations = [ScriptLocation(self.source.file, 0)]
        return tracebacks.describe(error, locations)


def _locations_in(package: str, lines: list[tracebacks.CodeLine]) -> list[ScriptLocation]:
    return [it.location for it in lines if tracebacks.top_package(it.module_name) == package]


def _register_function(loaded: object) -> Callable[..., object]:
    """Returns a module's `register`. An entry point may name the function itself."""
    register = loaded if callable(loaded) else getattr(loaded, "register", None)
    if not callable(register):
        raise TypeError("A plug-in needs a function register(editor). Start a helper file's name with an underscore.")
    return register
