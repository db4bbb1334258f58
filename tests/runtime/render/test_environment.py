"""Fog, shadows, bloom and post-processing, rendered with real OpenGL."""

import numpy as np
import pytest

from diorama.runtime.render.quality import Quality
from tests.support.rendering import BLACK, glowing
from tests.support.scenes import mesh, node


def test_fog_and_metre_lines_show_only_when_asked_for(render):
    wall, mist = glowing("Wall", "#808080", -1, size=[9, 9, 1]), {"fog": {"near": 0, "far": 5}}
    assert [render(wall, environment=mist, fog=fog)[50, 50, 0] for fog in (True, False)] == pytest.approx(
        [64, 128], abs=2
    )
    wall, light = mesh(position=[0, 0, -1], size=[9, 9, 1]), {"ambient": {"intensity": 2}}
    ruled, plain = (render(wall, environment=light, metre_grid=it)[40, :, 0] for it in (True, False))
    dark = np.flatnonzero(ruled < plain - 5)
    metre = 50 / np.tan(np.radians(30)) / 2.5
    assert set(np.round((dark + 0.5 - 50) / metre, 1)) == {-1, 0, 1}


def test_higher_quality_has_finer_shadows(render):
    sun = node("Sun", "DirectionalLight3D", position=[3, 0, 9], intensity=2, castShadow=True, shadowArea=90)
    things = [
        sun,
        mesh("Wall", position=[0, 0, -1], size=[9, 9, 1], receiveShadow=True),
        mesh("Blind", position=[3.6, 0, 3], size=[5, 9, 0.1], castShadow=True),
    ]
    rows = {
        it: render(*things, render_settings=it.render_settings(is_software=True, is_still=True))[50, :, 0]
        for it in Quality
    }
    blurs = {quality: np.count_nonzero((row > 10) & (row < 150)) for quality, row in rows.items()}
    assert all(row.min() == 0 and row.max() > 180 for row in rows.values())
    assert blurs[Quality.HIGH] < blurs[Quality.MEDIUM] == blurs[Quality.AUTO]
    assert not np.array_equal(rows[Quality.LOW], rows[Quality.MEDIUM])


def test_bloom_spreads_what_glows_and_leaves_the_far_corner_dark(render):
    lamp = mesh(size=[0.4] * 3, material={"color": "black", "emissive": "red", "emissiveIntensity": 4})
    plain, bloomed = (render(lamp, environment=it) for it in ({}, {"bloom": {"threshold": 1, "strength": 1}}))
    assert plain[50, 61].tolist() == bloomed[5, 5].tolist() == BLACK and bloomed[50, 61, 0] > 20


def test_post_processing_desaturates_and_adds_a_vignette(render):
    wall = mesh(size=[9, 9, 1], material={"color": "black", "emissive": "#c00000"})
    graded = render(wall, environment={"post": {"saturation": 0, "vignette": 1}})
    assert np.ptp(graded[50, 50]) <= 1 and graded[2, 2, 0] < graded[50, 50, 0] / 2
