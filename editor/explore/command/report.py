"""Explores a scene file, and returns the findings as the JSON that `diorama explore --json` prints."""

from collections.abc import Callable, Sequence
from pathlib import Path

from diorama.editor.explore.command.tape_folder import TapeFolder
from diorama.editor.explore.findings import Exploration, Proof
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import DEFAULT_SECONDS, SearchOptions, search
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.loading.open_scene import FilePath, open_tree

_DECIMALS = 6


def explore_file(
    scene: FilePath,
    tapes: FilePath | None,
    targets: Sequence[str],
    seconds: float | None,
    seed: int,
    scripts: FilePath | None,
    warn: Callable[[str], None],
    on_change: Callable[[Exploration], None] = lambda _: None,
) -> dict[str, Json]:
    """Raises SceneError. The scripts run only in the search's own processes."""
    if isinstance(targets, str):
        raise TypeError("The targets must be a list of paths, and not one string.")
    if seed < 0 or not (seconds is None or seconds >= 0):
        raise ValueError("The seed and the seconds must be 0 or more.")
    tree = open_tree(scene)
    file = tree.scope.file
    folder = None if tapes is None else TapeFolder(Path(tapes), file.path, tree.settings["input"], warn)
    source = SceneSource(file.path, file.data, None if scripts is None else Path(scripts))
    limit = DEFAULT_SECONDS if seconds is None else seconds
    options = SearchOptions(targets, limit, seed, folder.tapes if folder else ())
    return report_of(search(source, options, on_change), tree.dimension, folder)


def report_of(found: Exploration, dimension: int, folder: TapeFolder | None) -> dict[str, Json]:
    """Writes the tapes into the folder, if there is one. Raises SceneError."""
    proofs: list[tuple[dict[str, Json], str, Proof | None]] = []

    def point(position: Array | None) -> Json:
        return None if position is None else as_json(position[:dimension].tolist(), _DECIMALS)

    def with_tape(entry: dict[str, Json], name: str, proof: Proof | None) -> dict[str, Json]:
        entry["tape"] = None
        proofs.append((entry, name, proof))
        return entry

    # The targets are named last, so that a node called "trap-1" does not take a trap's file name.
    won = with_tape({}, "won", found.win) if found.win else None
    traps = [
        with_tape({"position": point(it.position), "floor": it.floor_path}, f"trap-{number}", it.proof)
        for number, it in enumerate(found.traps, 1)
    ]
    surprises = [
        with_tape(
            {"path": it.path, "kind": it.kind.value, "message": it.message, "position": point(it.position)},
            f"{it.kind.value}-{_name_in(it.path)}",
            it.proof,
        )
        for it in found.surprises
    ]
    targets = []
    for target in found.targets:
        entry = {"path": target.path, "kind": target.kind.value, "position": point(target.position)}
        entry["reached"] = bool(target.proof)
        targets.append(with_tape(entry, _name_in(target.path), target.proof))
        if not target.proof:
            entry.update(nearest=point(target.nearest), shortfall=target.shortfall)
    if folder:
        names = folder.replace_tapes([(name, it.tape if it else None) for _, name, it in proofs], found.is_complete)
        for (entry, *_), name in zip(proofs, names, strict=True):
            entry["tape"] = name
    return {
        "complete": found.is_complete,
        "targets": targets,
        "traps": traps,
        "won": won,
        "surprises": surprises,
        "notTried": list(found.not_tried),
    }


def has_passed(report: dict[str, Json]) -> bool:
    """A search that ran out of time before it knew of any target has shown nothing, and so has not passed."""
    has_answer = report["complete"] or report["targets"]
    return bool(has_answer and all(it["reached"] for it in report["targets"]) and not report["traps"])


def _name_in(path: str) -> str:
    return path.rpartition("/")[2]
