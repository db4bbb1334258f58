"""Prints the processor time that the collider tools take, and how deep a ball sits in a cup that was split."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QGuiApplication

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.editor.settings.preferences import SplitQuality
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.colliders import CUP_FLOOR, loaded_body, save_cup
from tests.support.scenes import advance, as_file, box, change, node, scene, write

BALL_RADIUS = 0.15


def split_cup(folder):
    save_cup(folder / "cup.obj")
    level = scene(
        node("Floor", "StaticBody3D", collider=box(9, 1, 9), position=[0, -0.5, 0]),
        node("Cup", "RigidBody3D", node("Model", "ModelInstance3D", model="cup.obj"), mass=5),
        node("Ball", "RigidBody3D", collider={"shape": "sphere", "radius": BALL_RADIUS}, position=[0, 1.3, 0]),
    )
    session = Session(EditedScene.open(write(folder / "cup.scene.json", level)))
    edited_scene = session.scenes.current
    for quality in SplitQuality:
        edited_scene.options.split_quality = quality
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        session.splitter.start(edited_scene, [cup := loaded_body(edited_scene, "%Cup")])
        while session.splitter.is_running:
            QGuiApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
        game = Game(TreeBuilder(edited_scene.document.file).tree)
        start = time.process_time()
        advance(game, 100)
        step = (time.process_time() - start) * 10
        gap = game.tree.find("Ball").position[1] - BALL_RADIUS - CUP_FLOOR
        game.close()
        pieces = len(cup.collider["parts"])
        print(f"{quality.value}: {pieces} pieces in {seconds:.1f} s, {step:.2f} ms a step, ball {gap * 100:.1f} cm up")


def edit_long_outlines(count=5000):
    xs = np.arange(count) * 8.0
    hills = np.column_stack([xs, 100 * np.sin(xs / 200) + np.random.default_rng(0).uniform(0, 9, count)])
    for shape, points in (("chain", hills), ("polygon", np.vstack([hills, [(xs[-1], 900), (0, 900)]]))):
        edited_scene = EditedScene(
            as_file(scene(node("Ground", "StaticBody2D", collider=box(9, 9)), dimension=2)), False
        )
        start = time.process_time()
        change(edited_scene, "%Ground", "collider", {"shape": shape, "vertices": points.ravel().tolist()})
        assert edited_scene.physics.cast_ray((100, -500, 0), (0, 1, 0), 900)
        print(f"a change to a {shape} of {count:,} points: {(time.process_time() - start) * 1000:.0f} ms")


if __name__ == "__main__":
    application = QGuiApplication(["diorama", "-platform", "offscreen"])
    edit_long_outlines()
    with tempfile.TemporaryDirectory() as temporary:
        split_cup(Path(temporary))
