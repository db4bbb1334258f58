"""The ScoreKeeper behaviour, which counts score and lives and decides when the game is won or lost."""

from __future__ import annotations

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Integer, Number


class ScoreKeeper(Behavior):
    """Counts the score and lives, and says once that the game is won or lost.

    lifeLost is sent only while a life is left to go on with. The last one sends lost instead.
    """

    category = "State"
    signals = ("scoreChanged", "livesChanged", "lifeLost", "lost", "won")
    readable = ("score", "lives_left", "outcome")
    saved = ("score", "lives_left")

    lives = Integer(3, "How many it starts with.", minimum=0, step=0.1, required=True)
    score_to_win = Number(0.0, "The score that wins. At 0, only win does.", minimum=0, step=1, incanto=Incanto.UNKNOWN)

    score = 0.0
    lives_left = 0
    outcome = ""  # then "won" or "lost"

    @property
    def _is_counting(self) -> bool:
        return self.enabled and not self.outcome

    def ready(self, game: GameContext) -> None:
        self.lives_left = int(self.lives)
        self.restored(game)

    def restored(self, game: GameContext) -> None:
        self.emit("scoreChanged", self.score)
        self.emit("livesChanged", self.lives_left)

    @handler("addScore", Number(1.0, "amount"), optional=1)
    def add_score(self, amount: float = 1.0) -> None:
        """Adds to the score."""
        if self._is_counting and amount:
            self.score += amount
            self.emit("scoreChanged", self.score)
            if 0 < self.score_to_win <= self.score:
                self.win()

    @handler("loseLife")
    def lose_life(self) -> None:
        """Takes a life away. Losing the last one loses the game."""
        if self._is_counting:
            self.lives_left = max(self.lives_left - 1, 0)
            self.emit("livesChanged", self.lives_left)
            if self.lives_left:
                self.emit("lifeLost", self.lives_left)
            else:
                self.lose()

    @handler("gainLife", incanto=Incanto.UNKNOWN)
    def gain_life(self) -> None:
        """Adds a life."""
        if self._is_counting:
            self.lives_left += 1
            self.emit("livesChanged", self.lives_left)

    @handler("win", incanto=Incanto.UNKNOWN)
    def win(self) -> None:
        """Stops counting, and emits won."""
        self._end("won")

    @handler("lose", incanto=Incanto.UNKNOWN)
    def lose(self) -> None:
        """Stops counting, and emits lost."""
        self._end("lost")

    def _end(self, outcome: str) -> None:
        if self._is_counting:
            self.outcome = outcome
            self.emit(outcome)
