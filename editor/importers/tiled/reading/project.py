"""Finds the Tiled project that a map belongs to, and reads its enums and classes."""

from pathlib import Path

from diorama.editor.importers.tiled.reading.entry import Entry, Source
from diorama.editor.importers.tiled.reading.files import open_file
from diorama.editor.importers.tiled.reading.properties import Enum, PropertyReader
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.urls import resolve_url


def read_project(map_path: Path, source: Source) -> PropertyReader:
    """Uses the nearest project that lies beside the map, or lies above it and lists its folder."""
    reader = PropertyReader()
    folder = map_path.parent.resolve()
    for path in (it for above in (folder, *folder.parents) for it in sorted(above.glob("*.tiled-project"))):
        try:
            project = open_file(path, "project", source)
            listed = [resolve_url(it or ".", path.parent) for it in project.items("folders") if isinstance(it, str)]
            if path.parent == folder or any(it and folder.is_relative_to(it) for it in listed):
                _read_types(project, reader)
                break
        except SceneError as error:
            if error.problems[0].code == "too-large":
                raise
            source.leave_out("The classes and enums of a project that can't be read", f"{path.name} ({error.cause})")
    return reader


def _read_types(project: Entry, reader: PropertyReader) -> None:
    for raw in project.items("propertyTypes"):
        entry = project.child(raw, "custom type")
        if entry.text("type") == "class":
            members = (entry.child(it, "member") for it in entry.items("members"))
            reader.classes[entry.text("name")] = {it.text("name"): it for it in members}
        else:
            values = tuple(dict.fromkeys(it for it in entry.items("values") if isinstance(it, str)))
            reader.enums[entry.text("name")] = Enum(values, entry.flag("valuesAsFlags"))
    if path := project.path("objectTypesFile"):  # where classes were kept before Tiled 1.9
        types = open_file(path, "object types file", project.source)
        for raw in types.items("objecttypes"):
            entry = types.child(raw, "object type")
            members = (_old_member(entry, it) for it in entry.items("properties"))
            reader.classes.setdefault(entry.text("name"), {it.text("name"): it for it in members})


def _old_member(object_type: Entry, raw: object) -> Entry:
    member = object_type.child(raw, "member")
    member.values.setdefault("value", member.raw("default"))
    return member
