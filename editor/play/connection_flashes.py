"""Records when the selection's connections fire in a game, and draws each as an arrow that fades."""

from collections import deque
from typing import NamedTuple

import numpy as np

from diorama.editor.document.selection import Selection
from diorama.editor.tools.common.connection_arrows import COLOR, MAX_ARROWS, Arrow, arrow_overlay, arrows_of, caption_of
from diorama.editor.tools.tool import OverlayItem
from diorama.runtime.game import Game
from diorama.runtime.geometry.view import View
from diorama.runtime.tree.connections.declared import Connection

FLASH_STEPS = 60

_BRIGHT = (1.0, 0.95, 0.55)
_MAX_FLASHES = 2000
_WIDTHS = (5.0, 1.5)


class Flash(NamedTuple):
    arrows: list[Arrow]  # as they were when it fired, since a coin is gone by the next step
    age: float  # from 0 as it fires, to 1 as it goes out

    def overlay(self, view: View) -> list[OverlayItem]:
        color = tuple(np.add(_BRIGHT, np.subtract(COLOR, _BRIGHT) * self.age).tolist())
        return arrow_overlay(self.arrows, view, color, float(np.interp(self.age, (0, 1), _WIDTHS)))


class ConnectionFlashes:
    def __init__(self, game: Game, selection: Selection) -> None:
        self._game = game
        self._selection = selection
        self._fired: deque[tuple[int, list[Arrow]]] = deque(maxlen=_MAX_FLASHES)  # each with its step
        self._first_file = game.tree.scope.file
        game.after_load.append(self._listen)
        self._listen()

    def at(self, step: int) -> list[Flash]:
        """Returns the flashes that show at a step, which may be a past one."""
        shown: dict[str, Flash] = {}  # a connection that fires on every step shows only its latest flash
        for fired, arrows in reversed(self._fired):
            if step - fired >= FLASH_STEPS or len(shown) >= MAX_ARROWS:
                break
            if fired <= step:
                shown.setdefault(arrows[0].text, Flash(arrows, (step - fired) / FLASH_STEPS))
        return list(shown.values())

    def _listen(self) -> None:
        if self._game.tree.scope.file is self._first_file:  # another scene's nodes may have the selection's keys
            self._game.tree.connections.on_fired = self._record

    def _record(self, connection: Connection) -> None:
        if not (keys := self._selection.keys):
            return
        receivers = connection.receivers()
        if not any(it.key in keys for it in connection.emitter.self_and_ancestors()):
            receivers = [node for node in receivers if any(it.key in keys for it in node.self_and_ancestors())]
            if not receivers:
                return
        self._fired.append(
            (self._game.ticks + 1, arrows_of(connection.emitter, receivers[:MAX_ARROWS], caption_of(connection)))
        )
