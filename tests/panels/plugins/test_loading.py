"""Which plug-ins are loaded: trust, tabs, edited files, the dialog's switches and installed packages."""

import gc
import sys

import pytest
from PySide6.QtCore import QObject, Qt

import diorama
from diorama.cli import main
from diorama.editor.scripts.new_script import create_script
from diorama.editor.settings.user_settings import save_json_setting
from tests.support.plugins import (
    click_switch,
    dock_titled,
    flush_events,
    listed,
    log_of,
    menu_texts,
    open_dialog,
    open_trusted,
    wait_for_start,
    write_project,
)
from tests.support.scenes import box, node, scene

LEVEL = scene(node("Ball", "RigidBody3D", collider=box(1, 1, 1)))


def plugin_named(text):
    return f"""
from pathlib import Path
from PySide6.QtWidgets import QLabel

Path(__file__).with_suffix(".ran").touch()

def register(editor):
    print("hello from {text}")
    editor.add_command("mine", "{text}", print, menu="Mine/Inner", shortcut="Ctrl+Alt+K")
    editor.add_tool("mine", "{text} Tool")
    editor.add_dock("mine", "{text} Dock", QLabel)
    editor.add_check("mine", lambda node: "{text} warning")
    editor.add_field_editor("mine", "mass", lambda field: QLabel())
    editor.on_scene_changed(lambda: None)
    editor.on_selection_changed(lambda: None)
"""


def test_nothing_runs_until_the_folder_is_trusted_and_commands_never_run_it(editor, tmp_path):
    path = write_project(tmp_path / "project", LEVEL, mine=plugin_named("First"))
    ran, bar = path.parent / "plugins" / "mine.ran", editor.window.viewport_dock.trust_bar
    dialog = open_dialog(editor)
    editor.window.files.open_path(path)
    assert bar.isVisible() and "plugins/mine.py won't run until you trust" in bar.label.text()
    assert listed(dialog)["mine"] == ("Project", "Not trusted")
    for _ in range(2):
        click_switch(dialog, "mine")
    dialog.reload.click()
    assert listed(dialog)["mine"] == ("Project", "Not trusted") and not ran.exists()
    bar.trust.click()
    assert "First" in menu_texts(editor) and "hello from First" in log_of(editor) and not bar.isVisible()
    ran.unlink()
    diorama.run(path, 1, scripts=path.parent)
    assert main(["check", str(path), "--scripts", str(path.parent)]) == 0 and not ran.exists()
    editor.window.commands["trust_scripts"].trigger()
    assert "First" not in menu_texts(editor) and bar.isVisible() and listed(dialog)["mine"][1] == "Not trusted"
    dialog.close()


@pytest.mark.parametrize("trusted_by", ["the release", "New Script"])
def test_trust_that_was_given_to_scripts_alone_runs_no_plugin(editor, tmp_path, trusted_by):
    path = write_project(tmp_path / "project", LEVEL, mine=plugin_named("First"))
    if trusted_by == "the release":
        save_json_setting("trusted", {str(path.parent.resolve()): True})
    wait_for_start(editor)
    editor.window.files.open_path(path)
    create_script(editor.session.scenes, editor.session.play_mode, "Door", [])
    editor.session.plugins.reload()
    bar = editor.window.viewport_dock.trust_bar
    assert "Door" in editor.edited_scene.project.scripts and not list(path.parent.rglob("*.ran"))
    assert bar.isVisible() and bar.label.text().startswith("plugins/mine.py won't")
    bar.trust.click()
    assert "First" in menu_texts(editor) and "Door" in editor.edited_scene.project.scripts


def test_plugins_follow_the_current_tab_and_leave_nothing_behind(editor, tmp_path):
    of_other_tests = set(sys.modules)

    def leftovers():
        editor.qtbot.wait(20)
        flush_events()
        gc.collect()
        modules = [it for it in sys.modules if it.endswith(".mine") and it not in of_other_tests]
        return menu_texts(editor), len(editor.window.menuBar().findChildren(QObject)), modules, [*editor.window.docks]

    plain = write_project(tmp_path / "plain", LEVEL)
    first, second = (write_project(tmp_path / it, LEVEL, mine=plugin_named(it)) for it in ("First", "Second"))
    for path in (first, second):
        open_trusted(editor, path)
        editor.select("Ball")
    editor.window.files.open_path(plain)
    before = leftovers()
    assert before[2] == [] and not [it for it in before[0] if "Tool" in it and "First" in it]
    for path in (first, second, first):
        editor.window.files.open_path(path)
        name = path.parent.name
        assert [it for it in menu_texts(editor) if it in ("First", "Second")] == [name]
        editor.window.commands["tool.plugin.mine"].trigger()
        editor.qtbot.waitUntil(lambda name=name: f"{name} warning" in str(editor.session.checks.diagnostics))
    editor.window.files.open_path(plain)
    assert sorted(leftovers()[0]) == sorted(before[0]) and leftovers()[1:] == before[1:]
    assert "taken" not in log_of(editor) and "failed" not in log_of(editor)
    editor.qtbot.waitUntil(lambda: not editor.session.checks.diagnostics)


def test_an_edited_file_is_reloaded_and_its_dock_keeps_its_place(editor, tmp_path):
    path = write_project(tmp_path / "project", LEVEL)
    wait_for_start(editor)
    editor.window.files.open_path(path)
    write_project(path.parent, LEVEL, mine=plugin_named("First"))
    bar, file = editor.window.viewport_dock.trust_bar, path.parent / "plugins" / "mine.py"
    editor.qtbot.waitUntil(bar.isVisible)
    bar.trust.click()
    editor.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock_titled(editor, "First Dock"))
    file.write_text("oops")
    editor.qtbot.waitUntil(lambda: "plugins/mine.py, line 1: NameError" in log_of(editor))
    file.write_text(plugin_named("Second"))
    editor.qtbot.waitUntil(lambda: "Second" in menu_texts(editor))
    dock = dock_titled(editor, "Second Dock")
    assert dock.isVisible() and editor.window.dockWidgetArea(dock) == Qt.DockWidgetArea.LeftDockWidgetArea
    file.unlink()
    editor.qtbot.waitUntil(lambda: "Second" not in menu_texts(editor))
    assert not list(path.parent.rglob("__pycache__"))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder on sys.path, with a package that is installed as pip leaves it."""
    folder = tmp_path / "site"
    (info := folder / "my_kit-1.2.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-kit\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(
        "[diorama.plugins]\nkit = my_kit.plugin\nnamed = my_kit.other:set_up\nbroken = my_kit.missing\n"
    )
    (folder / "my_kit").mkdir()
    (folder / "my_kit" / "__init__.py").touch()
    (folder / "my_kit" / "plugin.py").write_text(plugin_named("Kit"))
    (folder / "my_kit" / "other.py").write_text(
        "def set_up(editor):\n    editor.add_command('x', 'Oops', lambda: 1 / 0)"
    )
    monkeypatch.syspath_prepend(folder)
    yield folder
    for name in [it for it in sys.modules if it.startswith("my_kit")]:
        del sys.modules[name]


def test_installed_plugins_load_at_launch_for_every_scene_and_can_be_switched(site, editor, tmp_path):
    dialog = open_dialog(editor)
    assert listed(dialog) == {
        "broken": ("Installed", "Failed"),
        "kit": ("Installed", "On"),
        "named": ("Installed", "On"),
        "level_kit": ("Example", "Off"),
    }
    assert "No module named 'my_kit.missing'" in log_of(editor) and "my-kit 1.2" in dialog.details.toPlainText()
    editor.window.files.open_path(write_project(tmp_path / "project", LEVEL))
    editor.window.commands["plugin.x"].trigger()
    assert listed(dialog)["named"][1] == "Failed" and "my_kit/other.py, line 2: ZeroDivision" in log_of(editor)
    for state in ("Off", "On"):
        click_switch(dialog, "named")
        assert listed(dialog)["named"][1] == state
    assert {"Kit", "Oops"} <= set(menu_texts(editor))
    click_switch(dialog, "named")
    (site / "my_kit" / "plugin.py").write_text(plugin_named("Newer"))
    dialog.reload.click()
    assert {"Kit", "Newer", "Oops"} & set(menu_texts(editor)) == {"Newer"} and listed(dialog)["named"][1] == "Off"
    dialog.close()


def test_damaged_package_metadata_is_logged(site, editor):
    wait_for_start(editor)
    (site / "my_kit-1.2.dist-info" / "entry_points.txt").write_text("[diorama.plugins]\nno equals sign\n")
    editor.session.plugins.reload()
    assert "The installed plug-ins could not be listed" in log_of(editor)
