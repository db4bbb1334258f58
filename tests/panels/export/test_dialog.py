"""The export dialog, Export Again and Export on Save, in the real window."""

import json

from diorama.panels.export.choices import ExportChoices
from tests.support import models
from tests.support.plugins import log_of, open_trusted, write_project
from tests.support.scenes import mesh, node, scene, write

CSV_PLUGIN = """
from diorama.plugins import EditError

def register(editor):
    def export(level, output):
        names = [it["name"] for it in level["nodes"]]
        if "Ball" in names:
            raise EditError("It has a ball.")
        if "Crate" in names:
            output.write("x", "../outside.csv")
        output.write(",".join(names))
        output.write(output.read(level["files"][0]), "art/copy.png")
        output.leave_out("Colours are left out.", "/root/Art")

    editor.add_exporter("csv.names", "Spreadsheet", export, suffix=".csv")
"""


def open_level(editor, folder):
    models.save_sign(folder / "sign.gltf")
    write(folder / "part.scene.json", scene(node("Art", "ModelInstance3D", model="sign.gltf")))
    part = {"name": "Part", "instance": "part.scene.json", "innerOverrides": {"Art": {"tint": "red"}}}
    path = write(folder / "a.scene.json", scene(part, mesh(script={"name": "Health"})))
    editor.window.files.open_path(path)
    return path


def export(editor, *answers):
    with editor.answering_dialogs(*answers) as texts:
        editor.press("Ctrl+E")
    return texts


def test_each_target_lists_only_what_it_would_lose(editor, tmp_path):
    open_level(editor, tmp_path / "game")
    godot, incanto, flat, own = (
        export(editor, (tmp_path / f"out{index}/a", *options))[0]
        for index, options in enumerate([["godot"], ["incanto"], ["incanto", "flatten"], ["resolved"]])
    )
    assert "Health" in godot and "Incanto" not in godot and (tmp_path / "out0/a.tscn").exists()
    assert "Incanto would refuse" in incanto and "Health" not in incanto
    assert flat == own == "Nothing is left out" and (tmp_path / "out3/a.level.json").exists()


def test_export_again_repeats_the_choices_even_after_a_restart(editor, tmp_path):
    open_level(editor, tmp_path / "game")
    assert not editor.window.commands["export_again"].isEnabled()
    export(editor, (tmp_path / "out/b", "json", "flatten", "bundle"))
    assert (tmp_path / "out/paint job/sign.png").exists()
    editor.add("Ball")
    editor.press("Ctrl+Shift+E")
    text = (tmp_path / "out/b.scene.json").read_text("utf-8")
    assert "Ball" in text and "instance" not in text
    assert ExportChoices().of(editor.edited_scene).options == ("json", tmp_path / "out/b.scene.json", True, True)


def test_saving_a_scene_or_its_prefab_exports_it_until_that_is_switched_off(editor, tmp_path):
    def exported_names():
        return {it["name"] for it in json.loads((tmp_path / "a.level.json").read_bytes())["nodes"]}

    level = open_level(editor, tmp_path / "game")
    export(editor, (tmp_path / "a", "resolved", "on_save"))
    editor.add("Ball")
    assert "Ball" not in exported_names()
    editor.press("Ctrl+S")
    assert "Ball" in exported_names()
    editor.window.files.open_path(tmp_path / "game/part.scene.json")
    editor.add("Crate")
    editor.press("Ctrl+S")
    assert "Crate" in exported_names() and log_of(editor).count("Replaced") == 1
    editor.window.files.open_path(level)
    editor.run("Export on Save")
    editor.add("Camera3D")
    editor.press("Ctrl+S")
    assert "Camera3D" not in exported_names() and not editor.window.commands["export_on_save"].isChecked()


def test_it_asks_only_before_replacing_a_file_that_no_export_wrote(editor, tmp_path):
    open_level(editor, tmp_path / "game")
    output = tmp_path / "a.level.json"
    output.write_text("mine")
    assert str(output) in export(editor, (output, "resolved"), "Cancel")[1] and output.read_text("utf-8") == "mine"
    export(editor, (output, "resolved"), "Yes")
    editor.add("Ball")
    assert len(export(editor, (output, "resolved"))) == 1 and "Ball" in output.read_text("utf-8")
    assert f"Replaced {output}" in log_of(editor)


def test_it_never_writes_over_the_open_scene_or_its_prefab(editor, tmp_path):
    level = open_level(editor, tmp_path)
    editor.add("Ball")
    for file, cause in ((level, "the scene itself"), (tmp_path / "part.scene.json", "a prefab")):
        before = file.read_bytes()
        listed, refusal = export(editor, file, "Ok")
        assert cause in listed and cause in refusal and file.read_bytes() == before


def test_a_plugin_adds_a_target_which_can_refuse_or_fail(editor, tmp_path):
    models.save_image(tmp_path / "game/art.png")
    level = scene(node("Art", "Sprite2D", texture="art.png"), dimension=2)
    open_trusted(editor, write_project(tmp_path / "game", level, csv=CSV_PLUGIN))
    choice = (tmp_path / "out/names", "plugin.csv.names")
    assert "Art: Colours are left out." in export(editor, choice)[0]
    assert (tmp_path / "out/names.csv").read_text("utf-8") == "Level,Art"
    assert (tmp_path / "out/art/copy.png").read_bytes() == (tmp_path / "game/art.png").read_bytes()
    for name, cause in (("Ball", "It has a ball."), ("Crate", "csv.py, line 9")):
        editor.add(name)
        with editor.answering_dialogs("Ok") as texts:
            editor.press("Ctrl+Shift+E")
        assert cause in texts[0]
        editor.press("Ctrl+Z")
    with editor.answering_dialogs("Ok") as texts:
        editor.press("Ctrl+Shift+E")
    assert "is not loaded" in texts[0] and not (tmp_path / "outside.csv").exists()
