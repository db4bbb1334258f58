"""The findings and the progress of `diorama explore`, as text."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from diorama.editor.explore.findings import Exploration
from diorama.runtime.scene.json_text import Json


@contextmanager
def progress_line(stream: TextIO) -> Iterator[Callable[[Exploration], None]]:
    """Yields a function that rewrites one line of a terminal, and clears that line at the end. A log gets nothing."""
    shown = ""

    def write(text: str) -> None:
        nonlocal shown
        text = text[: shutil.get_terminal_size().columns - 1]
        if text != shown and stream.isatty():
            print(f"\r{text:{len(shown)}}\r", end="", file=stream, flush=True)
            shown = text

    def show(found: Exploration) -> None:
        reached = len(found.targets) - len(found.unreached)
        write(f"{found.progress:4.0%}  {found.activity}: {reached} of {len(found.targets)} targets reached")

    try:
        yield show
    finally:
        write("")


def report_lines(report: dict[str, Json]) -> Iterator[str]:
    """Yields a line for each finding, with what needs attention last, and then a summary."""
    reached = [it for it in report["targets"] if it["reached"]]
    for target in reached:
        yield _line("reached", target["path"], target)
    if report["won"]:
        yield _line("won", "The level can be finished.", report["won"])
    for sentence in report["notTried"]:
        yield _line("not tried", sentence, {})
    for surprise in report["surprises"]:
        where = f"{surprise['path']} at {_point(surprise['position'])}"
        yield _line("surprise", f"{where}: {surprise['message']}", surprise)
    for target in (it for it in report["targets"] if not it["reached"]):
        nearest = f" The nearest approach was {_point(target['nearest'])}." if target["nearest"] else ""
        yield _line("NOT REACHED", f"{target['path']}: {target['shortfall'] or 'time ran out'}.{nearest}", target)
    for trap in report["traps"]:
        floor = f", on {trap['floor']}" if trap["floor"] else ""
        yield _line("TRAP", f"The player gets stuck at {_point(trap['position'])}{floor}.", trap)

    if report["complete"] or report["targets"]:
        others = f"{len(report['traps'])} trap(s), {len(report['surprises'])} surprise(s)"
        yield f"{len(reached)} of {len(report['targets'])} target(s) reached, {others}"
    if not report["complete"]:
        yield "Time ran out before the search was complete. Give it longer with --seconds."
    elif not report["targets"]:
        yield "The level has no pickup, checkpoint, interactable or connected trigger. Name a target with --target."


def _line(verdict: str, text: str, finding: dict[str, Json]) -> str:
    return f"{verdict:12} {text}" + (f" ({finding['tape']})" if finding.get("tape") else "")


def _point(position: list[float]) -> str:
    return f"({', '.join(f'{round(it, 1) + 0:g}' for it in position)})"
