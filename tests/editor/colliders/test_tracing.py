"""Tracing a sprite's outline."""

import numpy as np
import pytest
from scipy import ndimage

from diorama.editor.colliders.silhouette import Silhouette, drawings_of, silhouette_of
from diorama.editor.colliders.tracing import TraceOptions, polygons_collider, trace
from diorama.editor.viewport.picking import distance_to_segments
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import loop
from diorama.runtime.tree.drawing.mesh_picking import mesh_hits
from tests.support.colliders import disc, loaded_body, ring_and_dot, sprite_scene
from tests.support.scenes import change


def traced(mask, **options):
    return trace(Silhouette(mask.astype(np.uint8) * 255, np.eye(4)), TraceOptions(**options))


def area(outlines):
    return sum(abs(polygons.signed_area(it)) for it in outlines)


def test_holes_and_islands_are_kept_or_dropped():
    mask = ring_and_dot()
    assert area(traced(mask, tolerance=0)) == mask.sum()
    assert area(traced(mask, tolerance=0, keeps_holes=False)) == (mask | disc(26, (30, 30))).sum()
    assert area(traced(mask, tolerance=0, keeps_islands=False)) == (mask & disc(26, (30, 30))).sum()
    assert traced(np.zeros((4, 4))) == []


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(it, marks=pytest.mark.long) for it in range(2, 40))])
def test_random_blots_give_simple_polygons_within_the_tolerance(seed):
    rng = np.random.default_rng(seed)
    mask = ndimage.gaussian_filter(rng.normal(size=(60, 80)), rng.uniform(0.8, 4)) > -0.01
    exact = traced(mask, tolerance=0)
    assert mask.sum() <= area(exact) <= 1.02 * mask.sum()  # pixels that touch at a corner are joined
    solid = {"keeps_holes": False, "keeps_islands": False}
    (outer,) = traced(mask, tolerance=0, **solid)
    for tolerance in (1, 3, 10):
        assert all(map(polygons.is_simple, traced(mask, tolerance=tolerance)))
        (simplified,) = traced(mask, tolerance=tolerance, **solid)
        assert len(simplified) < len(outer)
        assert max(distance_to_segments(loop(simplified), point).min() for point in outer) <= tolerance + 1e-9


@pytest.mark.parametrize(
    "props",
    [
        {},
        {"flipX": True, "anchor": [0.2, 1]},
        {"flipY": True, "scale": [-2, 1.5], "rotation": 40, "position": [9, 30]},
        {"kind": "AnimatedSprite2D", "frameWidth": 48, "frame": 1, "flipX": True},
    ],
)
def test_the_collider_is_solid_just_where_the_sprite_is_drawn(edit, tmp_path, props):
    edited_scene = edit(sprite_scene(tmp_path, ring_and_dot(), **props))
    body = loaded_body(edited_scene)
    change(
        edited_scene,
        "%Thing",
        "collider",
        polygons_collider(trace(silhouette_of(list(drawings_of(body))), TraceOptions(0))),
    )
    low, high = edited_scene.physics.bounds_of(body)
    view, drawn, solid = View.for_2d(np.zeros(2), 1, (800, 600)), [], []
    for point in np.random.default_rng(0).uniform(low, high, (120, 3)):
        drawn.append(any(mesh_hits(edited_scene.stage.draw_list, view, view.project(point))))
        solid.append(edited_scene.physics.cast_ray(point, (1, 0, 0), 1e-3) is not None)
    assert sum(drawn) > 10 and np.not_equal(drawn, solid).sum() <= 1  # one may lie right on an edge


def test_all_frames_cover_those_that_an_animation_plays(edit, tmp_path):
    frames = [disc(6, (x, 16), (32, 32)) for x in (8, 24, 16)]
    props = {"frameWidth": 32, "animations": {"walk": {"from": 1, "to": 0}}}
    body = loaded_body(edit(sprite_scene(tmp_path, np.hstack(frames), "AnimatedSprite2D", **props)))
    outlines = trace(silhouette_of(list(drawings_of(body, all_frames=True))), TraceOptions(0))
    assert (len(outlines), area(outlines)) == (2, frames[0].sum() * 2)
