"""A running scene, and the record of a run."""

from runtime.game.game import Game

__all__ = ["Game"]
