"""Replays the tapes of an earlier exploration, since after a small edit most of them still work."""

from collections.abc import Iterable

from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.runtime.input.events import CallHandlerEvent, SetPropEvent, TapeEvent
from diorama.runtime.input.tape import Tape

_STEPS_PER_LOOK = 60


def longest_tapes(tapes: Iterable[Tape]) -> list[Tape]:
    """Leaves out each tape that is the beginning of another."""
    kept: list[Tape] = []
    for tape in sorted(tapes, key=lambda it: -it.steps):
        if not any(it.up_to(tape.steps).events == tape.events for it in kept):
            kept.append(tape)
    return kept


def replay_old_proofs(explorer: Explorer, tapes: Iterable[Tape]) -> None:
    """Leaves a milestone wherever a tape has changed the level, so that the search can go on from there."""
    first = explorer.knowledge.milestones[0]
    only_input = (it for it in tapes if not it.setup and all(map(_is_input, _events_of(it))))
    for tape in longest_tapes(only_input):
        explorer.go_back_to(Milestone(tape, 0, first.level, first.place))
        run = explorer.run
        while run.steps < tape.steps and not run.is_over:
            run.replay(tape, min(run.steps + _STEPS_PER_LOOK, tape.steps))
            while run.steps < tape.steps and not (run.is_over or run.is_grounded):
                run.replay(tape, run.steps + 1)
            if not run.is_over and run.is_grounded:
                explorer.update_map()
                if (place := explorer.pilot.locator.place_of_player()) != NO_PLACE:
                    explorer.level.expand_from(place)
                    explorer.add_milestone(place)


def _events_of(tape: Tape) -> Iterable[TapeEvent]:
    return (it for events in tape.events.values() for it in events)


def _is_input(event: TapeEvent) -> bool:
    """A tape from Play may also hold edits, which prove nothing."""
    return event.handler == "press" if isinstance(event, CallHandlerEvent) else not isinstance(event, SetPropEvent)
