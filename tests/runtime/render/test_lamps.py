"""Spot lights, the shadows of lamps, and bloom from models, rendered with real OpenGL."""

from contextlib import closing

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.gl_widget import multisampled_framebuffer
from diorama.runtime.nodes.visual.lights import MAX_SHADOW_LAMPS
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render import lamp_shadows
from diorama.runtime.render.frame import game_frame
from diorama.runtime.render.renderer import Renderer
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.editor_driver import pixels
from tests.support.scenes import mesh, node, scene, write

PIXELS_PER_METRE = 50 / np.tan(np.radians(30)) / 2  # on the wall, which is 2 m from the camera
WALL = mesh("Wall", position=[0, 0, -0.5], size=[9, 9, 1], receiveShadow=True, material={"color": "white"})


def on_wall(picture, x, y=0):
    return picture[int(50 - y * PIXELS_PER_METRE), int(50 + x * PIXELS_PER_METRE), 0]


def lamp(kind="OmniLight3D", name="Lamp", **props):
    return node(name, kind, **{"position": [0, 0, 1], "intensity": 2, "castShadow": True} | props)


def blind(**props):
    """Shades the wall around x = 0.8 from a lamp at z = 1. From the camera, it covers x = 0.4 to 0.67."""
    return mesh("Blind", **{"position": [0.4, 0, 0.5], "size": [0.2, 0.2, 0.01], "castShadow": True} | props)


def write_material(folder, **keys):
    """Writes a material with an image that is solid white on its left half, and clear black on its right."""
    Image.fromarray(np.repeat(np.array([[[255] * 4, [0] * 4]], np.uint8), 16, axis=1)).save(folder / "half.png")
    write(folder / "half.material.json", {"format": 1, "type": "material", **keys})
    return "half.material.json"


def test_a_spot_lights_its_cone_as_an_omni_light_would_and_nothing_else(render):
    omni = render(WALL, lamp(castShadow=False))
    spot = render(WALL, lamp("SpotLight3D", castShadow=False, angleDeg=40, softness=0.5, scale=[1, 3, 2]))
    inside, fading, outside = np.tan(np.radians([15, 31, 42]))
    assert on_wall(spot, inside) == on_wall(omni, inside) > 150
    assert 20 < on_wall(spot, 0, fading) < on_wall(omni, 0, fading) - 20
    assert on_wall(spot, -outside) == 0


@pytest.mark.parametrize(
    "props", [{}, {"kind": "SpotLight3D", "angleDeg": 55}, {"kind": "SpotLight3D", "angleDeg": 85}]
)
def test_a_lamp_casts_a_shadow_and_leaves_the_rest_as_it_was(render, props):
    shaded, plain = (render(WALL, blind(), lamp(**props), environment={"shadows": it}) for it in (True, False))
    assert on_wall(shaded, 0.85) == 0 and on_wall(plain, 0.85) > 50
    assert np.array_equal(shaded[:, :55], plain[:, :55])


@pytest.mark.long
def test_an_omni_light_casts_shadows_every_way(render):
    for turn in ([0, 0, 0], [0, 180, 0], [0, 90, 20], [0, -90, 40], [90, 0, 0], [-90, 0, 130]):
        camera = node("Eye", "Camera3D", position=[0, 0, 2], current=True)
        picture = render(node("Rig", "Node3D", WALL, blind(), lamp(), camera, rotation=turn))
        assert on_wall(picture, 0.85) == 0 and min(on_wall(picture, -0.85), on_wall(picture, 0, 0.85)) > 50, turn


@pytest.mark.long
def test_only_the_nearest_lamps_cast_shadows(render):
    faint = [lamp(name=f"L{it}", position=[0, 0, 1.5], intensity=1e-6) for it in range(MAX_SHADOW_LAMPS)]
    aside = lamp(position=[0, 0.02, 1])
    pictures = [render(WALL, blind(), aside, *faint[:count]) for count in (MAX_SHADOW_LAMPS - 1, MAX_SHADOW_LAMPS)]
    assert [on_wall(it, 0.85) > 50 for it in pictures] == [False, True]


@pytest.mark.long
def test_a_bulb_lets_its_lamp_shine_and_a_larger_mesh_does_not(render):
    def around_the_lamp(size):
        return render(WALL, lamp(), mesh("Around", position=[0, 0, 1], size=[0.1, size, 0.1], castShadow=True))

    assert on_wall(around_the_lamp(0.1), 0.8) > 50 and on_wall(around_the_lamp(1.5), 0.8) == 0


def test_a_cut_out_casts_its_own_shape_from_a_lamp(render, tmp_path):
    material = write_material(tmp_path, texture="half.png", alphaMode="cutout", rotation=90)
    column = render(WALL, lamp(), blind(size=[0.2, 3, 0.01], materialFile=material))[:, 86, 0]
    assert 25 < np.count_nonzero(column == 0) < 75


def test_a_shadow_map_is_drawn_again_only_when_something_in_it_moves(qapp, tmp_path, monkeypatch):
    far = mesh("Far", position=[50, 0, 0], castShadow=True)
    data = scene(WALL, blind(), far, lamp(range=5), node("Camera", "Camera3D", position=[0, 0, 2]))
    surface, context, renderer, draws = QOffscreenSurface(), QOpenGLContext(), Renderer(), []
    surface.create()
    assert context.create() and context.makeCurrent(surface)
    draw_casters = lamp_shadows.draw_shadow_casters
    monkeypatch.setattr(lamp_shadows, "draw_shadow_casters", lambda *it: draws.append(draw_casters(*it)))
    with closing(PhysicsWorld(open_tree(write(tmp_path / "a.scene.json", data)), simulate=False)) as physics:
        stage, results = Stage(physics, editing=False), []
        for name, position in (("Far", (50, 0, 0)), ("Far", (60, 0, 0)), ("Blind", (-0.4, 0, 0.55))):
            stage.tree.find(name).position = position
            draws.clear()
            target = multisampled_framebuffer(QSize(100, 100))
            renderer.draw(game_frame(stage, (100, 100)), target.handle(), (100, 100))
            results.append((len(draws), on_wall(pixels(target.toImage()), 0.85) > 50))
            del target
    renderer.release()
    assert results == [(6, False), (0, False), (3, True)] and not renderer.gpu_object_count
    context.doneCurrent()


def test_bloom_follows_an_emission_map(render, tmp_path):
    material = write_material(tmp_path, color="black", emissive="red", emissiveIntensity=4, emissiveTexture="half.png")
    sign = mesh(position=[0.5, 0, 0], size=[1, 0.4, 0.01], materialFile=material)
    above = render(sign, environment={"bloom": {"strength": 1}})[39, :, 0]
    assert above[60] > 20 and above[88] == 0


@pytest.mark.long
def test_bloom_takes_a_models_own_emission(render, tmp_path):
    write_glowing_triangle(tmp_path)
    model = node("Model", "ModelInstance3D", model="glow.gltf")
    plain, bloomed = (render(model, environment=it) for it in ({}, {"bloom": {"threshold": 0.5, "strength": 1}}))
    assert np.count_nonzero(bloomed[..., 0] > 20) > 1.3 * np.count_nonzero(plain[..., 0] > 20) > 0


def write_glowing_triangle(folder):
    (folder / "glow.bin").write_bytes(np.array([[0, 0, 0], [0.5, 0, 0], [0, 0.5, 0]], np.float32).tobytes())
    points = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [0.5, 0.5, 0]}
    data = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"emissiveFactor": [1, 0, 0]}],
        "accessors": [points],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "glow.bin", "byteLength": 36}],
    }
    write(folder / "glow.gltf", data)
