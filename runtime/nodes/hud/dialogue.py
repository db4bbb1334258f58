"""The dialogue box, which types out lines of speech one after another."""

from __future__ import annotations

from typing import Any, NamedTuple

from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import HudElement, anchor_field
from diorama.runtime.nodes.hud.localization import format_value
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.text import Text

MAX_LINES = 1000
MAX_CHOICES = 12


class DialogueLine(NamedTuple):
    speaker: str
    text: str
    choices: tuple[str, ...] = ()


class UiDialogue(HudElement):
    """A box of speech. Each say adds a line, and the player moves on or picks an answer."""

    icon = "mdi6.message-text-outline"
    signals = ("choiceMade", "dialogueFinished")

    anchor = anchor_field("bottom")
    chars_per_second = Number(40.0, "How fast a line is typed. 0 shows it at once.", minimum=0, step=0.25)
    auto_advance_seconds = Number(
        0.0, "How long a typed line stays before the next. At 0 it waits for the player.", unit="s", minimum=0
    )

    highlighted = 0  # the index of the choice that has the focus

    _lines: tuple[tuple[DialogueLine, int], ...] = ()  # each with the tick on which it was added
    _typed_characters = 0.0
    _seconds_waited = 0.0

    @property
    def line(self) -> DialogueLine | None:
        """The current line, translated into the player's language."""
        if not self._lines:
            return None
        speaker, text, choices = self._lines[0][0]
        return DialogueLine(self.translate(speaker), self.translate(text), tuple(map(self.translate, choices)))

    @property
    def shown_text(self) -> str:
        text = line.text if (line := self.line) else ""
        return text[: int(min(self._typed_characters, len(text)))] if self.chars_per_second else text

    @property
    def is_typing(self) -> bool:
        return (line := self.line) is not None and self.shown_text != line.text

    @property
    def choices(self) -> tuple[str, ...]:
        """The current line's choices. There are none until the line is fully typed."""
        return line.choices if (line := self.line) and not self.is_typing else ()

    def readonly_props(self) -> dict[str, Any]:
        speaker = line.speaker if (line := self.line) else ""
        return {"speaker": speaker, "shownText": self.shown_text, "choices": self.choices}

    @handler("say", Text("", "speaker"), Text("", "text"), ListOf(Text("", ""), "choices"), optional=1)
    def say(self, speaker: str, text: str, choices: tuple[str, ...] = ()) -> None:
        """Queues a line. A line that is still queued from an earlier tick is not added again."""
        if len(self._lines) >= MAX_LINES or len(choices) > MAX_CHOICES:
            raise ValueError(f"a dialogue holds at most {MAX_LINES} lines, each with at most {MAX_CHOICES} choices")
        line = DialogueLine(speaker, text, tuple(map(format_value, choices)))
        now = self.game.ticks if self.game else 0
        if not any(waiting == line and tick != now for waiting, tick in self._lines):
            self._lines += ((line, now),)
            self.visible = True

    @handler("advance")
    def advance(self) -> None:
        """Finishes the typing, or else moves on. A question waits for its answer."""
        if self.is_typing:
            self._typed_characters = float("inf")
            self.announce_state_change()
        elif self._lines and not self.choices:
            self._next_line()

    @handler("choose", Integer(0, "the choice, from 0"))
    def choose(self, index: int) -> None:
        """Picks one of the current line's choices, counted from 0."""
        if (line := self.line) and 0 <= index < len(line.choices):
            self._next_line(int(index))

    @handler("clear")
    def clear(self) -> None:
        """Drops every line, with no signal."""
        self._set_lines(())

    def highlight(self, index: int) -> None:
        self.highlighted = index % max(len(self.choices), 1)
        self.announce_state_change()

    def update(self, game: GameContext) -> None:
        if not self._lines or not game.is_time_running or not self.is_shown:
            return
        if self.is_typing:
            self._typed_characters += self.chars_per_second * game.dt + 1e-9
            self.announce_state_change()
        elif self.auto_advance_seconds and not self.choices:
            self._seconds_waited += game.dt
            if self._seconds_waited > self.auto_advance_seconds - game.dt / 2:
                self._next_line()

    def _next_line(self, answer: int | None = None) -> None:
        """Moves to the next line. The dialogue does not finish if a `choiceMade` listener adds more lines."""
        self._set_lines(self._lines[1:])
        if answer is not None:
            self.emit("choiceMade", answer)
        if not self._lines:
            self.emit("dialogueFinished")

    def _set_lines(self, lines: tuple[tuple[DialogueLine, int], ...]) -> None:
        self._lines = lines
        self._typed_characters = 0.0
        self._seconds_waited = 0.0
        self.highlighted = 0
        self.announce_state_change()
