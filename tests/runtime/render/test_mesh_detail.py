"""Distant models are drawn coarsely in a heavy frame, and all views share large meshes and textures."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.simplify import simplified_edges, simplified_mesh
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import MeshWireframe
from diorama.runtime.host.view.offscreen import OffscreenRenderer
from diorama.runtime.render import mesh_detail, shared_textures
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, WireframeMode
from diorama.runtime.render.frame import game_frame
from diorama.runtime.render.quality import HIGH_QUALITY
from tests.support import art_levels
from tests.support.editor_driver import pixels
from tests.support.scenes import node
from tests.support.surfaces import grid, hills


@pytest.mark.parametrize("cells", [3, 10])
def test_a_simplified_mesh_has_no_corner_more_than_a_cell_away(cells):
    points, triangles = grid(40, 20, hills)
    coarse, cell = simplified_mesh(points, triangles, cells), np.ptp(points, axis=0).max() / cells
    assert 0 < len(coarse.indices) < len(triangles) / 3
    assert np.abs(points[coarse.indices] - points[triangles[coarse.kept]]).max() <= cell + 1e-9
    edges = {frozenset(it) for it in coarse.indices[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2).tolist()}
    assert edges <= {frozenset(it) for it in simplified_edges(points, triangles, cells).indices.tolist()}


@pytest.mark.parametrize("wireframes", [WireframeMode.OFF, WireframeMode.ALL])
def test_only_a_distant_model_is_coarse_and_it_keeps_its_outline(render, tmp_path, wireframes):
    def pictures(z):
        model = node("Model", "ModelInstance3D", model="./rock.glb")
        rock = node("Rock", "StaticBody3D", model, position=[0, 0, z], collider={"shape": "auto"})
        settings = (HIGH_QUALITY, HIGH_QUALITY._replace(max_triangles=1000))
        options = {"environment": {"ambient": {"intensity": 1}}, "debug_draw": DebugDrawOptions(wireframes)}
        return [render(rock, render_settings=it, **options) for it in settings]

    (tmp_path / "rock.glb").write_bytes(art_levels.rock(0))
    assert np.array_equal(*pictures(-1))
    full, coarse = pictures(-6)
    assert not np.array_equal(full, coarse)
    assert coarse.any(axis=2).sum() == pytest.approx(full.any(axis=2).sum(), rel=0.15)


def test_zooming_out_simplifies_only_some_meshes_in_each_frame(monkeypatch):
    monkeypatch.setattr(mesh_detail, "_TRIANGLES_PER_FRAME", 1)
    outlines = [MeshWireframe(*grid(40, 20, hills)) for _ in range(3)]

    def lines_drawn(pixels_across):
        detail = mesh_detail.MeshDetail(View.orthographic(np.eye(4), 20 * 1000 / pixels_across, (1000, 1000), 1))
        return [len(detail.coarse_version(it, np.eye(4)[None]).indices) for it in outlines]

    fine = lines_drawn(40)[0]
    assert [lines_drawn(10).count(fine) for _ in range(3)] == [2, 1, 0]


def test_two_views_draw_a_large_texture_from_one_upload(edit, tmp_path, qapp, monkeypatch):
    uploads, upload = [], shared_textures.ImageTexture
    monkeypatch.setattr(shared_textures, "ImageTexture", lambda *it: uploads.append(it) or upload(*it))
    edited_scene = edit(art_levels.write_texture_level(tmp_path, 1, 512))
    frame = game_frame(Stage(edited_scene.physics, editing=False), (100, 100))
    with closing(OffscreenRenderer()) as first, closing(OffscreenRenderer()) as second:
        assert np.array_equal(pixels(first.draw(frame)), pixels(second.draw(frame)))
    assert len(uploads) == 1
