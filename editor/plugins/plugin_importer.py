"""Lets a plug-in's functions recognize a file and fill an import's plan."""

from collections.abc import Callable
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.source import SourceError
from diorama.editor.plugins.api.import_output import ImportOutput
from diorama.editor.plugins.plugin import Plugin
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import Cancelled

ImportCallback = Callable[[Path, ImportOutput], object]
RecognizeCallback = Callable[[bytes], object]


def is_recognized_by_plugin(plugin: Plugin, recognize: RecognizeCallback | None, sample: bytes) -> bool:
    return bool(recognize and plugin.call(recognize, sample, convert=bool))


def import_by_plugin(plugin: Plugin, convert: ImportCallback, source: Path, plan: ImportPlan) -> None:
    """Raises SourceError if the plug-in turns the file down, fails, or does not write the scene that the user chose."""
    stopped_by: list[Exception] = []

    def run() -> bool:
        try:
            convert(source, ImportOutput(plan))
        except EditError as error:
            stopped_by.append(SourceError(str(error) or "The plug-in turned the file down."))
        except (Cancelled, SceneError, SourceError) as error:  # none of these is the plug-in's failure
            stopped_by.append(error)
        return True

    if not plugin.call(run):
        raise SourceError(f"The plug-in {plugin.name} failed. {plugin.error}", code="importer-failed")
    if stopped_by:
        raise stopped_by[0]
    if plan.destination not in plan.files:
        raise SourceError(f"The plug-in {plugin.name} did not write the scene.", code="importer-failed")
