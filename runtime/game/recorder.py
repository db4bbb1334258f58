"""Putting a run on tape."""

from dataclasses import replace

from runtime.game.game import Game
from runtime.input.tape import Tape


def record(game: Game) -> Tape:
    """Call it before the first tick. The tape grows as the game goes on."""
    tape, first_scene = replace(game.start, steps=0, events={}, leaves_scene_at=0), game.tree.scope.file

    def note_tick() -> None:
        tape.steps = game.ticks
        if game.changes:
            tape.events[game.ticks - 1] = game.changes

    def note_scene() -> None:
        if game.tree.scope.file is not first_scene and not tape.leaves_scene_at:
            tape.leaves_scene_at = game.ticks + 1

    game.after_tick.append(note_tick)
    game.after_load.append(note_scene)
    return tape
