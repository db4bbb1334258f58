"""Fills an import's plan from an LDtk project."""

from pathlib import Path

from diorama.editor.importers.ldtk import limits
from diorama.editor.importers.ldtk.entities import EntityPrefab
from diorama.editor.importers.ldtk.fields import FieldConverter, count_values
from diorama.editor.importers.ldtk.int_grids import add_int_grid_tile_set, values_of
from diorama.editor.importers.ldtk.levels import EntityPlace, LevelScene, Shared
from diorama.editor.importers.ldtk.meanings import is_player
from diorama.editor.importers.ldtk.player import PlayerPrefab, PlayStyle, play_style
from diorama.editor.importers.ldtk.project import INT_GRID, NEWEST_VERSION, Project
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.ldtk.tile_sets import Sheet
from diorama.editor.importers.ldtk.worlds import add_worlds
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.runtime.scene.json_address import MISSING

_FIELD_LIMIT_KEYS = ("min", "max", "regex", "arrayMinLength", "arrayMaxLength", "acceptFileTypes")


def plan_ldtk(source: Path, plan: ImportPlan) -> None:
    project = Project(source)
    plan.used_files.update(it.resolve() for it in project.level_files.values())
    definitions = {it.uid(): it for it in project.definitions.children("entities", "entity definition")}
    players = {uid: it for uid, it in definitions.items() if is_player(it.text("identifier"), it.texts("tags"))}
    entity_places, style = _survey(project, players)
    paths = [plan.destination, *(plan.reserve_scene(it.name) for it in project.levels[1:])]
    sheets = {it.uid(): Sheet(it, project, plan) for it in project.definitions.children("tilesets", "tile set")}
    fields = FieldConverter(project, sheets, plan)
    level_urls = {level: path.name for level, path in zip(project.levels, paths, strict=True)}
    shared = Shared(project, plan, sheets, fields, level_urls, entity_places)
    for uid, definition in project.layer_definitions.items():
        if definition.text("__type", definition.text("type", "")) == INT_GRID:
            values = values_of(definition, style.is_top_down)
            shared.int_grids[uid] = (add_int_grid_tile_set(definition, values, plan), values)
    for uid, definition in definitions.items():
        parts = (definition, sheets, fields, plan)
        shared.prefabs[uid] = PlayerPrefab(*parts, style) if uid in players else EntityPrefab(*parts)
    scenes = []
    for level, path in zip(project.levels, paths, strict=True):
        scene = LevelScene(level, shared)
        actions = next((it.actions for it in scene.players.values()), MISSING)
        plan.add_scene(scene.root, path, environment={"background": scene.background}, input=actions)
        scenes.append(scene)
    _tell_how_to_play(scenes, add_worlds(scenes, shared), style, shared)
    fields.name_unused_enums()
    _name_what_only_ldtk_uses(project, plan)


def _survey(project: Project, players: dict[int, Record]) -> tuple[dict[str, EntityPlace], PlayStyle]:
    """Finds every entity, for references to it. This also refuses a project past the limits before any slow work."""
    places, style = {}, None
    for level in project.levels:
        content = project.content_of(level)
        project.budget.spend(limits.LAYERS, len(content.items("layerInstances")))
        project.budget.spend(limits.FIELD_VALUES, count_values(content))
        layers = project.layers_of(content)
        project.budget.spend(limits.ENTITIES, sum(len(it.record.items("entityInstances")) for it in layers))
        for layer in layers:
            for name, entity in layer.entities():
                project.budget.spend(limits.FIELD_VALUES, count_values(entity))
                if entity.has("iid"):
                    places[entity.text("iid")] = EntityPlace(level, layer.name, name)
                if style is None and (definition := players.get(entity.uid("defUid"))):
                    style = play_style(entity, definition, layer, layers)
    return places, style or PlayStyle()


def _tell_how_to_play(
    scenes: list[LevelScene], worlds: dict[LevelScene, str], style: PlayStyle, shared: Shared
) -> None:
    plan = shared.plan
    if start := next((it for it in scenes if it.players), None):
        name = next(iter(start.players.values())).name[:60]
        moves = "seen from above" if style.is_top_down else "seen from the side, who jumps and climbs"
        where = "" if start is scenes[0] else f" It starts in {shared.level_urls[start.level]}."
        plan.warn(DECIDED, f"The entity {name} is a character {moves}, with a camera and input actions.{where}")
    if any(not isinstance(it, PlayerPrefab) for it in shared.prefabs.values()):
        kinds = "Other entities" if start else "Entities"
        plan.warn(DECIDED, f"{kinds} are areas that stop nothing. To make one kind act, edit its prefab.")
    for url in dict.fromkeys(worlds.values()):
        plan.warn(DECIDED, f"Each level is a scene. To play from one into the next, open {url}, which joins them.")


def _name_what_only_ldtk_uses(project: Project, plan: ImportPlan) -> None:
    root, definitions = project.record, project.definitions
    for layer in project.layer_definitions.values():
        what = "auto-layer rules, so the tiles that they placed no longer follow the IntGrid"
        plan.leave_out(what, layer.text("identifier"), layer.items("autoRuleGroups"))
    entities = definitions.children("entities", "entity definition")
    fields = definitions.children("levelFields", "field")
    fields += [it for entity in entities for it in entity.children("fieldDefs", "field")]
    for field in fields:
        plan.leave_out("the limits on fields' values", field.text("identifier"), any(map(field.has, _FIELD_LIMIT_KEYS)))
    for record in (*project.layer_definitions.values(), *entities, *fields):
        plan.leave_out("the notes that document definitions", record.text("identifier"), record.data.get("doc"))
    for sheet in definitions.children("tilesets", "tile set"):
        plan.leave_out("saved selections of tiles", sheet.text("identifier"), sheet.data.get("savedSelections"))
    plan.leave_out("the table of contents", applies=root.data.get("toc"))
    plan.leave_out("custom commands", applies=root.data.get("customCommands"))
    if project.version > NEWEST_VERSION:
        plan.leave_out("whatever LDtk has added since version {}.{}".format(*NEWEST_VERSION))
