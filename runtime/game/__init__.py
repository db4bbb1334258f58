"""The running game: its fixed-step loop, callbacks, live edits and tape recording."""

from diorama.runtime.game.game import Game

__all__ = ["Game"]
