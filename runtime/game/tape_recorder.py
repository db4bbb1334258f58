"""Records a running game on a tape."""

from dataclasses import replace

from diorama.runtime.game.game import Game
from diorama.runtime.input.tape import Tape


def record_tape(game: Game) -> Tape:
    """Returns a tape that grows as the game runs. Call it before the first tick."""
    tape = replace(game.start, steps=0, events={}, leaves_scene_at=0)
    first_scene = game.tree.scope.file

    def record_tick() -> None:
        tape.steps = game.ticks
        if game.changes:
            tape.events[game.ticks - 1] = game.changes

    def record_scene_change() -> None:
        if game.tree.scope.file is not first_scene and not tape.leaves_scene_at:
            tape.leaves_scene_at = game.ticks + 1

    game.after_tick.append(record_tick)
    game.after_load.append(record_scene_change)
    return tape
