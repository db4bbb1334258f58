"""Writes the folder `home`. It runs only under commit 0f52320: see ../README.md."""

import json
import os
import runpy
import shutil
import sys
import tempfile
import wave
from pathlib import Path

HERE = Path(__file__).parent
HOME = Path(tempfile.mkdtemp()).resolve()
PROJECT = HOME / "project"
os.environ.update(XDG_CONFIG_HOME=str(HOME / "settings"), XDG_DATA_HOME=str(HOME / "data"))
sys.path.append(str(HERE.parent))

import outcomes
import surface
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

import diorama
from editor import scripting, structure
from editor.prefabs import save_as_prefab
from editor.tools import scatter_brushes, sculpt_brushes, tile_brushes, voxel_brushes
from editor.tools.tool import Pointer
from editor.wiring import Wire, connect
from editor.workspace import Workspace
from panels.window import EditorWindow
from runtime.behaviors.library import BUILT_IN_BEHAVIORS
from runtime.host.application import start_application
from runtime.host.controls import ControlsDialog
from runtime.input import events
from runtime.input.bindings import Slot
from runtime.nodes import BUILT_IN_TYPES
from runtime.scene import containers, fields
from runtime.scene.links import Link
from runtime.scene.notes import Refers
from runtime.scene.settings import SETTINGS
from tests.support import models, rigs
from tests.support.driver import Driver
from tests.support.hand import Hand
from tests.support.menus import shell
from tests.support.rules import area, holder, script, wire
from tests.support.scenes import ACTIONS, Space, as_file, change, node

INPUT = ACTIONS | {
    "fire": {
        "type": "button",
        "keys": ["Mouse2", "Ctrl+KeyF", "Pad7", "pad:x", "pad:ry-"],
        "touch": "button",
        "pad": 2,
    },
    "steer": {
        "type": "vector2",
        "keys": {"up": ["ArrowUp"], "down": [], "left": ["pad:lx-"], "right": []},
        "touch": "joystick",
    },
}


def save_new(name, data):
    """Adds a scene's nodes to an empty document, as the Add menu does, and saves it."""
    root = data["root"]
    file = as_file(data | {"root": {"name": root["name"], "type": root["type"]}})
    file.path = PROJECT / f"{name}.scene.json"
    workspace = Workspace(file, is_on_disk=False)
    with workspace.document.begin("Add") as transaction:
        for raw in root.get("children", ()):
            structure.insert(workspace, transaction, raw, workspace.tree.root)
    workspace.save(file.path)
    return workspace


def save(workspace):
    workspace.save(workspace.document.path)
    workspace.close()


def add(workspace, raw):
    with workspace.document.begin("Add") as transaction:
        return structure.insert(workspace, transaction, raw, workspace.tree.root)


def sample(field):
    """A value that the field takes, other than its default."""
    default = field.default
    if isinstance(field, containers.Record):
        return {name: sample(inner) for name, inner in field.fields.items()}
    if isinstance(field, containers.ListOf):
        return [sample(field.item)]
    if isinstance(field, containers.MapOf):
        return {"walk": sample(field.item)}
    if isinstance(field, Link):
        links = {
            Refers.NODE: "/root/Target",
            Refers.TEMPLATE: "Template",
            Refers.ASSET: f"${getattr(field, 'asset_type', '')}",
        }
        return links.get(field.kind) or ("steer" if default == "move" else "fire")
    if isinstance(field, fields.Choice):
        return next((it for it in reversed(field.choices) if it != default), default)
    if isinstance(field, fields.Color):
        return "#3a7bd5"
    if isinstance(field, fields.Text):
        return "wave"
    if isinstance(field, fields.Span):
        return [-20, 30]
    if isinstance(field, fields.Vector):
        return [number(field, it, 0.25) for it in default]
    if isinstance(field, fields.Number):
        return number(field, default, 1 if isinstance(field, fields.Integer) else 0.25)
    return not default


def number(field, default, step):
    return round(default + step if default + step <= field.maximum else default - step, 4)


def every_type(space):
    is_3d, suffix = space.dimension == 3, f"{space.dimension}D"
    special = {
        "collider": space.box(1, 2, offset=space.vector(0, 0.5)),
        "snapToGround": 0.5,
        "absorption": [1, 2, 3],
        "transforms": [[1, 0, 2, 45, 1.5]],
        "voxels": [[0, 1, 2, 3]],
        "resolution": 9,
        "origin": [1, 2],
        "near": 0.2,
        "pitchMin": -1,
        "pitchMax": 1.2,
        "autoplay": None,
        "sculpt": None,
        "cells": None,
    }
    by_type = {
        "AudioPlayer": {"autoplay": True},
        "AnimatedSprite2D": {"autoplay": "walk", "frameWidth": 16, "frameHeight": 16},
        "Joint": {"type": "revolute"},
        "BoneAttachment3D": {"target": "../ModelInstance3D", "bone": "Head"},
        "BoneLookAt3D": {"target": "../ModelInstance3D", "bone": "Head"},
        "TileMap2D": {"tileSize": [16, 16]},
        "Turret": {"shelf": "../PrefabShelf", "prefab": "Template"},
        "PrefabShelf": {"prefabs": "Template"},
        "Pickup": {"wallet": "../Wallet"},
        "Phases": {"health": "../Health"},
        "Checkpoint": {"respawn": "/root/Types/Respawn"},
        "Buoyancy": {"water": "/root/Types/Water3D"},
        "Shatter": {"when": "triggerEnter"},
        "Blast": {"when": "triggerEnter"},
        "GameFlow": {f"{it}PanelPath": "%UiPanel" for it in ("title", "pause", "win", "lose")}
        | {"continueButtonPath": "%UiButton", "nextScene": f"level_{space.dimension}d.scene.json"},
    }

    def props(name, declared):
        values = {key: special[key] if key in special else sample(field) for key, field in declared.items()}
        values |= by_type.get(name, by_type.get(name.removesuffix(suffix), {}))
        return {key: value for key, value in values.items() if value is not None}

    types, widgets, behaviors = [], [], []
    for kind in BUILT_IN_TYPES:
        if kind.dimension in (None, space.dimension):
            name = kind.__name__
            raw = {"name": name, "type": name, "props": props(name, kind.fields)}
            if name.startswith(("Joint", "Vehicle", "CharacterController")):
                body = "CharacterBody" if name == "CharacterController2D" else "RigidBody"
                raw = space.body(f"{name}Body", body, (-10 - 3 * len(types), 30), space.ball(0.5), raw)
            (widgets if name.startswith("Ui") else types).append(raw)
    next(it for it in types if it["name"] == "HudLayer")["children"] = widgets
    for index, kind in enumerate(BUILT_IN_BEHAVIORS):
        if kind.dimension in (None, space.dimension):
            name = kind.__name__
            attached = script(name, **props(name, kind.props(space.dimension).fields))
            shot = script("Projectile", speed=5, gravity=9)
            template = [node("Template", f"Node{suffix}", script=shot)] * (kind.category == "Spawning")
            if name in ("Pickup", "Checkpoint", "DamageOnContact", "Shatter", "Blast", "Buoyancy"):
                body = "RigidBody" if name in ("Shatter", "Buoyancy") else "Area"
                behaviors.append(space.body(name, body, (-3 * index, 20), space.ball(0.5), script=attached))
            else:
                behaviors.append(
                    node(name, ("Camera" if "Camera" in name else "Node") + suffix, *template, script=attached)
                )

    shapes = [
        space.ball(0.5),
        space.capsule(0.3, 1),
        {"shape": "compound", "parts": [space.box(1, 1, rotation=space.turn(30))]},
    ]
    if is_3d:
        corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
        shapes += [{"shape": "cylinder", "radius": 0.5, "height": 2}, {"shape": "convex", "vertices": corners}]
        shapes += [{"shape": "trimesh", "vertices": corners, "indices": [0, 1, 2, 0, 2, 3]}]
    else:
        shapes += [{"shape": "polygon", "vertices": [0, 0, 90, 0, 40, 20, 0, 80], "oneWay": True}]
    bodies = [space.body(it["shape"], "StaticBody", (-3 * index, 40), it) for index, it in enumerate(shapes)]

    assets = {"model": "figure.glb", "texture": "sheet.png", "audio": "beep.wav"}
    assets = {key: {"type": key, "url": url} for key, url in assets.items()}
    header = {key: sample(SETTINGS[space.dimension].fields[key]) for key in ("physics", "strings")}
    environment = SETTINGS[3].fields["environment"].fields
    header["environment"] = {
        key: sample(it) for key, it in environment.items() if is_3d and not it.kept or key == "background"
    }
    data = space.scene(
        node("Members", "Node", script=script("Members")),
        space.body("Target", "StaticBody", (-5, 10), space.ball(1), groups=["player", "wave"]),
        node("Types", "Node", *types),
        node("Behaviors", "Node", *behaviors),
        node("Shapes", "Node", *bodies),
        name="Every type",
        input=INPUT,
        assets=assets,
        **header,
    )
    workspace = save_new(f"every_type_{space.dimension}d", data)
    find = workspace.tree.find
    connect(workspace, Wire(find("Target"), "triggerEnter", find("%Health"), "damage", [2], "player", True))
    connect(workspace, Wire(find("%Health"), "healthChanged", find("%UiBar"), "setValue", []))

    look = node("Look", "MeshInstance3D") if is_3d else node("Look", "Sprite2D", texture="$texture")
    door = space.body("Door", "StaticBody", (0, 1), space.box(1, 2), look)
    if is_3d:
        door["props"]["collider"] = {"shape": "auto"}
    add(workspace, node("Gate", f"Node{suffix}", door, node("Clock", "Timer"), position=space.vector(-20, 50)))
    connect(workspace, Wire(find("Gate/Clock"), "timeout", find("Gate/Door"), "disable", []))
    save_as_prefab(workspace, find("Gate/Door"), PROJECT / f"door_{space.dimension}d.scene.json")
    save_as_prefab(workspace, find("Gate"), PROJECT / f"gate_{space.dimension}d.scene.json")
    change(workspace, "Gate", "rotation", space.turn(20))
    change(workspace, "Gate/Clock", "waitTime", 3)
    change(workspace, "Gate/Door", "friction", 0.9)
    change(workspace, "Gate/Door/Look", "visible", False)
    save(workspace)


def stroke(workspace, path, brush, *points, **settings):
    hand = Hand(workspace, path, brush())
    for name, value in settings.items():
        hand.tools.tool.set(name, value)
    hand.tools.press(Pointer(hand.view, hand.pixel_of(points[0])))
    for point in points[1:]:
        hand.move_to(point)
    hand.tools.release()
    assert hand.json != hand.before, brush


def painted():
    def survey(name, dimension, **props):
        return node(name, f"Node{dimension}D", script=script("Survey", **props))

    terrain = node("Terrain", "Terrain3D", size=[16, 16], maxHeight=2, resolution=33, seed=5)
    workspace = save_new(
        "painted_3d",
        Space(3).scene(
            node("Land", "StaticBody3D", terrain, collider={"shape": "heightfield"}),
            node("Cubes", "VoxelGrid3D", position=[30, 0, 0], voxels=[[x, 0, 0, 1] for x in range(-2, 3)]),
            node("Rocks", "InstancedMesh3D"),
            survey("AcrossLand", 3, start=-6.9, spacing=2, depth=0.1),
            survey("AcrossCubes", 3, start=26.2, depth=0.2),
            survey("OffTheStroke", 3, start=-6.9, spacing=2, depth=5.1),
        ),
    )
    stroke(workspace, "%Terrain", sculpt_brushes.Raise, (-5, 1, 0), (-1, 1, 0), radius=2, strength=1)
    stroke(workspace, "%Terrain", sculpt_brushes.Lower, (3, 1, 0), (5, 1, 0), radius=2, strength=1)
    stroke(workspace, "%Rocks", scatter_brushes.Scatter, (0, 1, 4), (2, 1, 4))
    stroke(workspace, "%Cubes", voxel_brushes.Build, (31.1, 0.5, 0.1))
    stroke(workspace, "%Cubes", voxel_brushes.Dig, (29.1, 0.5, 0.1))
    save(workspace)
    tiles = node("Tiles", "TileMap2D", texture="sheet.png", tileSize=[16, 16], scale=[2, 2])
    workspace = save_new("painted_2d", Space(2).scene(tiles, survey("AcrossTiles", 2, start=-80, spacing=32)))
    stroke(workspace, "%Tiles", tile_brushes.Rectangle, (-48, 16), (112, 48))
    stroke(workspace, "%Tiles", tile_brushes.Pencil, (16, -48), (48, -48))
    stroke(workspace, "%Tiles", tile_brushes.Eraser, (80, 16))
    save(workspace)


def level(space):
    """Walking along +x takes a coin, reaches a checkpoint, and at a wall takes the prize."""
    data = shell(
        space,
        area(space, "Prize", (12, 1), 1, "Pickup", value=10, kind="prize"),
        space.block("Wall", (13, 2), (1, 4)),
        holder("Notes", "Everything"),
        wires=[
            wire("Prize", "collected", "Rules", "addScore"),
            wire("Flag", "reached", "Notes", "poke", args=["flag", 2]),
            wire("Flag", "reached", "Player", "damage", args=[30], once=True),
        ],
        nextScene=f"ending_{space.dimension}d.scene.json",
    )
    nodes = {it["name"]: it for it in data["root"]["children"]}
    nodes["Rules"]["script"]["props"]["scoreToWin"] = 17
    nodes["Coin"]["script"]["props"]["kind"] = "coin"
    nodes["Player"]["script"] = script("Health", max=100)
    if space.dimension == 3:
        nodes["Player"]["children"][0]["props"] = {"view": "side"}
        data["environment"] = {"toneMapping": "filmic"}
    save(save_new(f"level_{space.dimension}d", data))
    ending = space.scene(
        node("Hero", f"Node{space.dimension}D", groups=["player"]),
        node("Bell", f"Node{space.dimension}D", script=script("Interactable", range=5, action="ring")),
        input={"ring": {"type": "button", "keys": ["KeyR"]}},
    )
    save(save_new(f"ending_{space.dimension}d", ending))


def click(editor, path, part=lambda face: face.button):
    QTest.mouseClick(part(editor.window.game_view.hud.faces[editor.node(path)]), Qt.MouseButton.LeftButton)
    editor.step(2)


def hold(editor, key, steps):
    QTest.keyPress(editor.window.game_view, key)
    editor.step(steps)
    QTest.keyRelease(editor.window.game_view, key)
    editor.step(2)


def start(editor, setup=()):
    editor.window.player.restart(setup)
    editor.window.game_view.loop.set_paused(True)


def save_tape(editor, name):
    with editor.answering(PROJECT / f"{name}.tape.json"):
        editor.window.commands["save_tape"].trigger()
    editor.session.stop()


def record_level(editor, space):
    name = f"level_{space.dimension}d"
    editor.window.files.open_path(PROJECT / f"{name}.scene.json")
    editor.window.player.files.clear_stored()
    start(editor, [events.Edit("/root/Player", "script.max", 120)])
    editor.step()
    click(editor, "HUD/Title/Options")
    click(editor, "HUD/Options/MuteToggle", lambda face: face)
    click(editor, "HUD/Options/LanguageSelect", lambda face: face.arrows[1])
    click(editor, "HUD/Options/Back")
    click(editor, "HUD/Title/Play")
    editor.select("Coin")
    editor.enter("script.props.value", "7")  # without this edit, the level can't be won
    editor.select("Player/Controller")
    editor.enter("maxSpeed", str(6 * space.metre))
    hold(editor, Qt.Key.Key_D, 70)
    hold(editor, Qt.Key.Key_Escape, 1)
    click(editor, "HUD/PauseMenu/Save")
    click(editor, "HUD/PauseMenu/Resume")
    hold(editor, Qt.Key.Key_D, 120)
    save_tape(editor, f"{name}.win")

    start(editor)
    editor.step()
    click(editor, "HUD/Title/Continue")
    hold(editor, Qt.Key.Key_D, 200)
    click(editor, "%Next")
    hold(editor, Qt.Key.Key_R, 1)
    save_tape(editor, f"{name}.continue")


def record_tour(editor, space):
    name = f"tour_{space.dimension}d"
    actions = INPUT | {"fire": {"type": "button", "keys": ["KeyF"], "touch": "button"}}
    save(save_new(name, space.scene(space.floor(), holder("Guide", "Tour"), input=actions)))
    editor.window.files.open_path(PROJECT / f"{name}.scene.json")
    editor.window.player.files.clear_stored()
    start(editor)
    game, Set = editor.session.play.game, events.SetAction
    sent = {
        2: [
            Set("jump", 0.75),
            Set("move", (0.6, -0.8)),
            events.Point((320, 180), (1280, 720)),
            events.Click(0, True),
            events.Wheel(2),
        ],
        4: [
            Set("jump", False),
            Set("move", (0, 0)),
            events.Click(0, False),
            events.Look((5, 0)),
            events.Tilt(1, (0.5, 0)),
        ],
        5: [events.Tilt(1, (0, 0)), events.Point((), (1280, 720))],
        6: [Set("fire", True), events.Flush()],
        7: [Set("fire", False)],
        9: [Set("fire", True), events.Drag("fire", (0, 0))],
        10: [events.Drag("fire", (60, 0))],
        12: [Set("fire", False)],
    }
    for step in range(150):
        for event in sent.get(step, ()):
            game.input.send(event)
        game.tick()
    save_tape(editor, name)


def user_files(editor):
    """Leaves a keymap, a saved game, a recovery copy and the editor's settings."""
    record_level(editor, Space(3))
    start(editor)
    editor.window.commands["controls"].trigger()
    dialog = editor.popped(ControlsDialog)
    (button := dialog.buttons[Slot("jump"), False]).click()
    QTest.keyClick(button, Qt.Key.Key_J)
    dialog.close()
    editor.session.stop()
    editor.activate()
    editor.select("Wall")
    for command in ("frame", "lock", "snap", "grid"):
        editor.window.commands[command].trigger()
    editor.qtbot.wait(600)
    editor.window.findChild(QDockWidget, "Assets").close()
    editor.window.files.open_path(PROJECT / "painted_2d.scene.json")
    change(editor.workspace, "Tiles", "friction", 0.125)
    editor.window.files.disk.autosave()
    shutil.copytree(HOME / "data", HOME / "data at the crash", ignore=shutil.ignore_patterns("lock"))
    editor.history.setClean()
    editor.window.close()


def write_json(name, data):
    """An entry a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in data.items()]
    (HOME / "expected" / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def write_expected():
    scenes = {it.name.removesuffix(".scene.json"): it for it in sorted(PROJECT.glob("*.scene.json"))}
    write_json("python", surface.python_names())
    write_json("commands", surface.commands())
    write_json("output", surface.output_keys(scenes["ticking"]))
    write_json("problems", {name: outcomes.problems(it) for name, it in scenes.items()})
    for name in ("every_type_3d", "every_type_2d", "painted_3d", "painted_2d"):
        write_json(f"{name}.values", outcomes.values(scenes[name]))
    write_json("colliders", {name: outcomes.colliders(it) for name, it in scenes.items() if name != "faulty"})
    tapes = sorted(PROJECT.glob("level_*.tape.json"))
    write_json("tapes", {it.name: outcomes.played(scenes[it.name.partition(".")[0]], it) for it in tapes})
    write_json("tours", {name: outcomes.tour(scenes[name]) for name in ("tour_3d", "tour_2d")})
    for name in ("every_type_3d", "every_type_2d"):
        read = outcomes.read_by_script(scenes[name])
        assert not list(surface.differences(outcomes.only_read(outcomes.values(scenes[name]), read), read))
    with tempfile.TemporaryDirectory() as folder:
        runpy.run_path(str(HERE / "uses_the_api.py"))["main"](shutil.copytree(PROJECT, Path(folder) / "project"))


def main():
    shutil.copytree(HERE / "home/project/behaviors", PROJECT / "behaviors", ignore=shutil.ignore_patterns("starter.py"))
    (HOME / "expected").mkdir()
    write_json("declarations", surface.declarations(BUILT_IN_TYPES, BUILT_IN_BEHAVIORS, SETTINGS))
    models.save_image(PROJECT / "sheet.png", size=(64, 32), right=(0, 0, 255, 255))
    bones = {"Hips": (None, (0, 1, 0)), "Spine": ("Hips", (0, 1.2, 0)), "Head": ("Spine", (0, 1.5, 0))}
    clips = {"wave": (1, {("Head", "rotation"): [(0, 0, 0), (0, 40, 0)]})}
    (PROJECT / "figure.glb").write_bytes(rigs.figure(bones, [("Head", (0, 1.5, 0), (1, 1, 1), "#ff0000")], clips))
    with wave.open(str(PROJECT / "beep.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes([96, 160] * 100))

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application = start_application()
    qt_api.set_qt_api("pyside6")
    spaces = Space(3), Space(2)
    for space in spaces:
        level(space)
        every_type(space)
    painted()
    crate = node("Crate", "RigidBody3D", mass="heavy", colour="red", collider={"shape": "box", "size": [1, 1, 1]})
    unknown = node("River", "River3D", width=1.50, script=script("Flowing", speed=2)) | {"tags": {"wet": True}}
    save(
        save_new(
            "faulty",
            spaces[0].scene(
                crate, unknown, multiplayer={"room": "één"}, connections=[wire("Gone", "died", ".", "win")]
            ),
        )
    )
    clock = node("Clock", "Timer", autostart=True, waitTime=0.1, colour="red")
    save(save_new("ticking", spaces[1].scene(spaces[1].floor(), clock)))

    window = EditorWindow(Workspace.open(PROJECT / "level_2d.scene.json"))
    window.show()
    editor = Driver(window, QtBot(None))
    editor.activate()
    editor.session.said.connect(lambda line, is_error: is_error and print(line))
    scripting.start_script(editor.session, "Starter", [])
    scripting.trust(editor.session, True)
    for space in spaces:
        record_tour(editor, space)
    record_level(editor, spaces[1])
    user_files(editor)
    QSettings().sync()
    write_expected()
    diorama.export(PROJECT / "gate_2d.scene.json", PROJECT / "flat.json", flatten=True)
    (PROJECT / "flat.json").rename(HOME / "expected/gate_2d.flattened.json")

    (HOME / "settings/QtProject.conf").unlink()
    shutil.rmtree(HOME / "data")
    (HOME / "data at the crash").rename(HOME / "data")
    (players,) = (HOME / "data/Diorama/players").iterdir()
    players.rename(players.with_name("@PLAYER@"))
    for file in [*HOME.rglob("*.conf"), *HOME.rglob("*.origin")]:
        file.write_text(file.read_text().replace(str(HOME), "@HOME@"))
    shutil.rmtree(HERE / "home")
    shutil.move(HOME, HERE / "home")


main()
