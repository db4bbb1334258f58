"""glTF models, rendered with real OpenGL."""

import pytest

from tests.support.gltf_source import SQUARE, GltfSource
from tests.support.scenes import node


def add_pane(source, color, depth, **options):
    source.extend(source.material(pbrMetallicRoughness={"baseColorFactor": color}, **options), "KHR_materials_unlit")
    corners = source.accessor((SQUARE - (0.5, 0.5, -depth)).tolist())
    return source.primitive | {"attributes": {"POSITION": corners}}


def test_the_nearer_clear_pane_of_each_instance_is_drawn_over_the_other(render, tmp_path):
    source = GltfSource()
    clear = {"alphaMode": "BLEND", "doubleSided": True}
    panes = [add_pane(source, [1, 0, 0, 0.7], 0.05, **clear), add_pane(source, [0, 0, 1, 0.7], -0.05, **clear)]
    source.mesh["primitives"] = panes
    source.save(tmp_path / "panes.gltf")
    picture = render(
        node("Front", "ModelInstance3D", model="panes.gltf", position=[-0.6, 0, 0]),
        node("Back", "ModelInstance3D", model="panes.gltf", position=[0.6, 0, 0], rotation=[0, 180, 0]),
    )
    assert picture[50, [25, 75], :3].argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize(
    ("is_double_sided", "turn", "shows"), [(False, 0, True), (False, 180, False), (True, 180, True)]
)
def test_only_a_double_sided_material_shows_from_behind(render, tmp_path, is_double_sided, turn, shows):
    source = GltfSource()
    source.mesh["primitives"] = [add_pane(source, [0, 1, 0, 1], 0, doubleSided=is_double_sided)]
    source.node["scale"] = [-1, 1, 1]
    source.save(tmp_path / "pane.gltf")
    picture = render(node("Pane", "ModelInstance3D", model="pane.gltf", rotation=[0, turn, 0]))
    assert (picture[50, 50, 1] > 128) == shows
