"""The GameFlow behaviour, which runs a game's screens, restarts, saved games and scene changes."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from diorama.runtime.behaviors.behavior_fields import node_link
from diorama.runtime.behaviors.flow.saved_games import GameSaver
from diorama.runtime.behaviors.flow.screen_stack import ScreenStack, add_default_screen
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import HudNode
from diorama.runtime.nodes.hud.controls import HudControl
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.hud.localization import TranslatableText
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.references import LinkedLevel, ReferenceField
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.urls import resolve_url

_DIORAMA_ONLY = Incanto.NO
_UNKNOWN = Incanto.UNKNOWN
_FIRST_SLOT = "1"
_SLOT = Text(_FIRST_SLOT, "slot")
_PANEL_PROPS = ("titlePanelPath", "pausePanelPath", "winPanelPath", "losePanelPath")
_SAVING_OFF_MESSAGE = "Saving is off, since GameFlow's 'saveSlots' is empty."


class LevelOfFlow(LinkedLevel):
    """A level's path, from the folder of the scene that holds the GameFlow's node."""

    starts_from_node = True


class GameFlow(Behavior):
    """Title, pause and end screens, restarting, saved games and changing scene.

    It holds the world still while a screen is up, and ends the game when a ScoreKeeper is won or lost.
    """

    category = "Game"
    signals = ("stateChanged", "paused", "resumed", "saved", "continued", "refused", "saveFound", "saveMissing")
    readable = ("state", "open_screens")

    title_panel_path = node_link("The screen that the game starts on. Empty starts playing at once.")
    pause_panel_path = node_link("The pause menu. Empty is the panel named PauseMenu, or else a plain one.")
    win_panel_path = node_link("The screen for a game that is won. Empty is a plain one.", incanto=_DIORAMA_ONLY)
    lose_panel_path = node_link("The screen for a game that is lost. Empty is a plain one.", incanto=_DIORAMA_ONLY)
    win_text = TranslatableText(
        "You win!", "The plain screen's heading.", incanto=_DIORAMA_ONLY, when=lambda it: not it.win_panel_path
    )
    lose_text = TranslatableText(
        "Game over", "The plain screen's heading.", incanto=_DIORAMA_ONLY, when=lambda it: not it.lose_panel_path
    )
    pause_action = ReferenceField(
        ReferenceKind.ACTION, "pause", "Opens the pause menu, and closes a screen.", incanto=_UNKNOWN
    )
    restart_action = ReferenceField(
        ReferenceKind.ACTION, "restart", "Starts again once the game is over.", incanto=_UNKNOWN
    )
    save_slots = Text("", "The name that this game keeps its saves under. Empty is no saving.")
    continue_button_path = node_link(
        "A button that is greyed while slot 1 has no save.", incanto=_DIORAMA_ONLY, when=lambda it: it.save_slots
    )
    next_scene = LevelOfFlow("", "The file that changeScene goes to, from this scene's folder.", incanto=_DIORAMA_ONLY)

    state = "playing"  # or title, paused, won, lost

    def __init__(self, node: Node) -> None:
        super().__init__(node)
        self._screens = ScreenStack()
        self._forced_state = ""  # "title", "won" or "lost" while that screen is open. Back does not close it.
        self._default_pause_screen: Node | None = None
        self._game: GameContext | None = None
        self._deferred_calls: list[Callable[[], object]] = []  # handler calls made before `ready`

    @property
    def open_screens(self) -> list[Node]:
        return self._screens.stack

    @property
    def game(self) -> GameContext:
        assert self._game
        return self._game

    def ready(self, game: GameContext) -> None:
        self._game = game
        self._saver = GameSaver(game.tree)
        for panel in filter(None, map(self._panel, _PANEL_PROPS)):
            panel.visible = False
        for node in game.tree.nodes.values():
            if isinstance(node, HudLayer):
                node.closing_action = self.pause_action
                node.connect("cancelled", self.back)
            elif node.behavior and {"won", "lost"} <= set(node.behavior.signals):
                node.connect("won", lambda *_: self.win())
                node.connect("lost", lambda *_: self.lose())
        self._update_continue_button()
        if self.enabled and (title := self._panel("titlePanelPath")):
            self._force_state("title", title)
        for call in self._deferred_calls:
            call()

    def update(self, game: GameContext) -> None:
        actions = game.input.optional
        if self.state in ("won", "lost") and actions.just_pressed(self.restart_action):
            self.restart()
        elif actions.just_pressed(self.pause_action):
            if self.state == "playing":
                self.pause()
            else:
                self.back()

    def check(self) -> Iterator[Diagnostic]:
        for name in _PANEL_PROPS:
            if (node := self.find(self.get(name))) and not isinstance(node, HudNode):
                message = f"'{name}' leads to a {node.type_name}, and a screen is a UiPanel."
                yield behavior_warning("not-a-screen", message, name)
        connections = self.node.tree.settings["connections"]
        wired = {it["handler"] for it in connections if it["toBehavior"] == "GameFlow" or self._is_own_path(it["to"])}
        if not self.save_slots and wired & {"save", "continueFrom"}:
            yield behavior_warning("no-save-slots", _SAVING_OFF_MESSAGE, "saveSlots")

    @handler("pause", incanto=_UNKNOWN)
    def pause(self) -> None:
        """Pauses the game, and shows the pause screen."""
        if self._can_run_or_defer(self.pause) and self.state == "playing":
            if not (panel := self._panel("pausePanelPath") or self._default_pause_screen):
                buttons = {"Resume": self.resume, "Restart": self.restart}
                panel = self._default_pause_screen = add_default_screen(self.game, self.node, "Paused", buttons)
            self._screens.push(panel)
            self._update_state()

    @handler("resume")
    def resume(self) -> None:
        """Closes every screen, unless the game has been won or lost."""
        if self._can_run_or_defer(self.resume) and self._forced_state not in ("won", "lost"):
            self._forced_state = ""
            self._screens.truncate(0)
            self._update_state()

    @handler("screen", node_link("the screen"))
    def screen(self, path: str) -> None:
        """Opens the panel at `path` on top of any open screen."""
        if self._can_run_or_defer(partial(self.screen, path)):
            panel = self.find(path) or self.node.tree.find(path)
            if not isinstance(panel, HudNode):
                raise ValueError(f"'{path}' leads to no UiPanel")
            self._screens.push(panel)
            self._update_state()

    @handler("back")
    def back(self) -> None:
        """Closes the top screen, and returns to the previous screen or to the game."""
        if self._can_run_or_defer(self.back):
            minimum = 1 if self._forced_state else 0
            self._screens.truncate(max(len(self.open_screens) - 1, minimum))
            self._update_state()

    @handler("win", incanto=_UNKNOWN)
    def win(self) -> None:
        """Ends the game, and shows the win screen."""
        self._end_game("won", "winPanelPath", self.win_text)

    @handler("lose", incanto=_UNKNOWN)
    def lose(self) -> None:
        """Ends the game, and shows the lose screen."""
        self._end_game("lost", "losePanelPath", self.lose_text)

    @handler("restart")
    def restart(self) -> None:
        """Reloads the scene and starts playing, skipping the title screen."""
        self._reload(GameFlow.resume)

    @handler("changeScene", LevelOfFlow("", "file"), optional=1, incanto=_DIORAMA_ONLY)
    def change_scene(self, file: str = "") -> None:
        """Goes to another scene, by default its next one."""
        if self._can_run_or_defer(partial(self.change_scene, file)):
            if not (path := self._scene_path(file or self.next_scene)):
                raise ValueError(f"'{file or self.next_scene}' is no local scene file")
            self.game.change_scene(path)

    def has_save(self, slot: str = _FIRST_SLOT) -> bool:
        return not self._load_error(slot)

    @handler("hasSave", _SLOT, optional=1)
    def look_for_save(self, slot: str = _FIRST_SLOT) -> None:
        """Emits saveFound or saveMissing."""
        if self._can_run_or_defer(partial(self.look_for_save, slot)):
            self.emit("saveFound" if self.has_save(slot) else "saveMissing", slot)

    @handler("save", _SLOT, optional=1)
    def save(self, slot: str = _FIRST_SLOT) -> bool:
        """Saves the game in a slot. Returns whether it did."""
        if not self._can_run_or_defer(partial(self.save, slot)):
            return False
        if not self.save_slots:
            self._refuse(_SAVING_OFF_MESSAGE)
            return False
        self.game.stored[self._storage_key(slot)] = self._saver.capture()
        self._update_continue_button()
        self.emit("saved", slot)
        return True

    @handler("continueFrom", _SLOT, optional=1)
    def continue_from(self, slot: str = _FIRST_SLOT) -> None:
        """Loads the game that was saved in a slot."""

        def restore(flow: GameFlow) -> None:
            flow._saver.restore(self.game.stored[self._storage_key(slot)], self.game)
            flow.resume()
            flow.emit("continued", slot)

        def restore_in_other_level(game: GameContext) -> None:
            flows = (it for it in game.tree.behaviors_of_type(GameFlow) if it.save_slots == self.save_slots)
            if flow := next(flows, None):
                restore(flow)

        if self._can_run_or_defer(partial(self.continue_from, slot)):
            if error := self._load_error(slot):
                self._refuse(error)
            elif level := self._saver.other_level(self.game.stored[self._storage_key(slot)]):
                self.game.change_scene(level, restore_in_other_level)
            else:
                self._reload(restore)

    def _can_run_or_defer(self, call: Callable[[], object]) -> bool:
        """Returns whether a handler may run now. Before `ready`, it queues `call` to be run then."""
        if not self._game:
            self._deferred_calls.append(call)
        return self.enabled and self._game is not None

    def _reload(self, then: Callable[[GameFlow], None]) -> None:
        def after_reload(game: GameContext) -> None:
            reloaded = game.tree.nodes.get(self.script_node.key)
            if reloaded and isinstance(reloaded.behavior, GameFlow):
                then(reloaded.behavior)

        if self._can_run_or_defer(partial(self._reload, then)):
            self.game.restart(after_reload)

    def _end_game(self, outcome: str, panel: str, heading: str) -> None:
        if self._can_run_or_defer(partial(self._end_game, outcome, panel, heading)) and self._forced_state not in (
            "won",
            "lost",
        ):
            buttons = {"Next": self.change_scene} if outcome == "won" and self.next_scene else {}
            screen = self._panel(panel) or add_default_screen(
                self.game, self.node, heading, buttons | {"Play again": self.restart}
            )
            self._force_state(outcome, screen)

    def _force_state(self, state: str, screen: Node) -> None:
        self._forced_state = state
        self._screens.truncate(0)
        self._screens.push(screen)
        self._update_state()

    def _update_state(self) -> None:
        previous = self.state
        self.state = self._forced_state or ("paused" if self.open_screens else "playing")
        self.game.is_time_running = self.state == "playing"
        if self.state != previous:
            self.emit("stateChanged", self.state)
            if self.state in ("paused", "playing"):
                self.emit("resumed" if self.game.is_time_running else "paused")

    def _panel(self, prop: str) -> HudNode | None:
        node = self.find(self.get(prop) or ("%PauseMenu" if prop == "pausePanelPath" else ""))
        return node if isinstance(node, HudNode) else None

    def _is_own_path(self, path: str) -> bool:
        return self.node.tree.find(path) in (self.node, self.script_node)

    def _scene_path(self, name: str) -> Path | None:
        return resolve_url(name, self.script_node.sources[0].scope.file.folder) if name else None

    def _storage_key(self, slot: str) -> str:
        return f"saves/{self.save_slots}/{slot}"

    def _load_error(self, slot: str) -> str:
        if not self.save_slots:
            return _SAVING_OFF_MESSAGE
        error = self._saver.load_error(self.game.stored.get(self._storage_key(slot)))
        return f"Slot {slot} {error}." if error else ""

    def _refuse(self, reason: str) -> None:
        logging.getLogger("diorama").warning("%s: %s", self.node.path, reason)
        self.emit("refused", reason)

    def _update_continue_button(self) -> None:
        if isinstance(button := self.find(self.continue_button_path), HudControl):
            button.enabled = self.has_save()
