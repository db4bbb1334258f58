"""Spot lights, panoramas, and the HUD's images and fonts in each export."""

import json
import math

import jsonschema
import numpy as np
import pytest
from PIL import Image

import diorama
from diorama import resources
from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.frame import game_frame
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.editor_driver import pixels
from tests.support.fonts import save_font
from tests.support.godot import GodotProject
from tests.support.models import save_image
from tests.support.panoramas import save_compass
from tests.support.scenes import mesh, node, scene, write

SIZE = (320, 240)
PROBE = """
func probe(level, given):
	root.size = Vector2i(given.size[0], given.size[1])
	var words = level.get_node("Hud").find_children("*", "Label", true, false)[0]
	var images = level.get_node("Hud").find_children("*", "TextureRect", true, false)
	await process_frame
	var found = [words.get_theme_font("font").get_font_name(), images.map(func(it): return [it.size.x, it.size.y])]
	found.append(level.get_node("Spot").shadow_enabled)
	level.get_node("Spot").shadow_enabled = false  # the Compatibility renderer adds such a light too brightly
	level.get_node("Hud").visible = false
	for i in 8:
		await process_frame
	root.get_texture().get_image().save_png(given.file)
	return found
"""


@pytest.fixture
def level(tmp_path):
    save_compass(tmp_path / "sky.png")
    save_image(tmp_path / "flag.png", size=(40, 20))
    save_font(tmp_path / "plain.ttf")
    widgets = [
        node("Score", "UiText", text="3", image="flag.png", imageHeight=30),
        node("Logo", "UiImage", image="flag.png", width=100),
        node("Menu", "UiPanel", node("Go", "UiButton", image="flag.png"), image="flag.png", imageBorder=4),
    ]
    spot = {"position": [0, 3, 0], "rotation": [-90, 0, 0], "intensity": 15, "angleDeg": 30, "softness": 0.25}
    data = scene(
        node("Spot", "SpotLight3D", **spot, range=20, castShadow=True),
        mesh("Floor", size=[5, 0.1, 5], receiveShadow=True),
        node("Camera", "Camera3D", position=[0, 3, 5], rotation=[-20, 0, 0]),
        node("Hud", "HudLayer", *widgets, font="plain.ttf"),
        environment={
            "panorama": "sky.png",
            "panoramaRotationDeg": 30,
            "iblIntensity": 0.2,
            "ambient": {"intensity": 0.3},
        },
    )
    return write(tmp_path / "a.scene.json", data)


def test_the_resolved_level_names_every_file(level, tmp_path):
    diorama.export(level, tmp_path / "out.json", format="resolved")
    resolved = json.loads((tmp_path / "out.json").read_text("utf-8"))
    jsonschema.validate(resolved, json.loads(resources.text("resolved.schema.json")))
    nodes = {it["name"]: it for it in resolved["nodes"]}
    assert resolved["files"] == ["flag.png", "plain.ttf", "sky.png"]
    assert resolved["lighting"]["panorama"]["rotation"] == pytest.approx(math.pi / 6, abs=1e-5)
    assert nodes["Score"]["widget"] == {"font": "plain.ttf", "image": "flag.png", "imageSize": [60, 30]}
    assert nodes["Spot"]["light"]["direction"] == [0, -1, 0]


def test_gltf_has_the_spot_and_names_what_it_lacks(level, tmp_path):
    warnings = " ".join(it.message for it in diorama.export(level, tmp_path / "out.gltf", format="gltf"))
    (light,) = json.loads((tmp_path / "out.gltf").read_text("utf-8"))["extensions"]["KHR_lights_punctual"]["lights"]
    assert np.degrees([light["spot"]["innerConeAngle"], light["spot"]["outerConeAngle"]]) == pytest.approx(
        [22.5, 30], 1e-4
    )
    assert all(it in warnings for it in ("'environment.panorama'", "SpotLight3D's 'castShadow'", "UiImage"))


@pytest.mark.long
def test_godot_draws_the_same_sky_and_cone_and_has_the_huds_files(level, tmp_path, qapp):
    project = GodotProject(tmp_path / "godot")
    diorama.export(level, project.folder / "level.tscn", format="godot")
    project.import_files()
    given = {"size": SIZE, "file": str(tmp_path / "godot.png")}
    found = project.probe(
        project.folder / "level.tscn",
        PROBE,
        given,
        options=("--rendering-driver", "opengl3", "--audio-driver", "Dummy"),
    )
    assert found == ["Aileron", [[60, 30], [100, 50]], True]
    ours = pixels(draw_offscreen(game_frame(Stage(PhysicsWorld(open_valid_tree(level), simulate=False), False), SIZE)))
    theirs = np.asarray(Image.open(tmp_path / "godot.png").convert("RGB"))
    assert np.abs(ours[:80].astype(int) - theirs[:80]).mean() < 3
    lit = [it[125:].min(axis=2) > 150 for it in (ours, theirs)]
    assert (lit[0] & lit[1]).sum() > 0.8 * (lit[0] | lit[1]).sum() > 0
