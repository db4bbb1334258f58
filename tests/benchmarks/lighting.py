"""Measures what a panorama and the shadows of lamps add to a frame, in CPU time: `make bench`."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.host.application import start_application
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.frame import game_frame
from diorama.runtime.render.quality import Quality
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.benchmarks.window import FRAMES
from tests.support.scenes import mesh, node, scene, write


def hall(casts_shadows=False, **environment):
    """Returns 100 crates on a floor that fills most of the view, under four omni lights."""
    shadows = {"castShadow": True, "receiveShadow": True}
    crates = [mesh(f"C{n}", position=[n % 10 * 2 - 9, 0.5, n // 10 * 2 - 9], **shadows) for n in range(100)]
    places = [[x, 3, z] for x in (-4, 4) for z in (-4, 4)]
    lamps = [
        node(f"L{n}", "OmniLight3D", position=it, intensity=20, range=10, castShadow=casts_shadows)
        for n, it in enumerate(places)
    ]
    camera = node("Camera", "Camera3D", position=[0, 6, 12], rotation=[-25, 0, 0])
    floor = mesh("Floor", size=[30, 0.1, 30], receiveShadow=True)
    return scene(*lamps, camera, floor, *crates, environment={"sky": {"type": "atmosphere"}} | environment)


class View(GLWidget):
    """Draws a scene as a running game does at Medium quality."""

    is_idle = False

    def __init__(self, path, moves_lamps):
        super().__init__()
        self.stage = Stage(PhysicsWorld(open_tree(path), simulate=False), editing=False)
        self.moves_lamps = moves_lamps
        self.quality = Quality.MEDIUM
        self.setFixedSize(*GAME_SIZE)

    def frame(self):
        for lamp in self.stage.tree.root.children[:4] if self.moves_lamps else ():
            lamp.position = (lamp.position[0], lamp.position[1] + 0.001, lamp.position[2])
        return game_frame(self.stage, GAME_SIZE)

    def frame_cpu_time(self):
        start = time.process_time()
        self.grabFramebuffer()
        return (time.process_time() - start) * 1000


def main(folder):
    Image.radial_gradient("L").resize((4096, 2048)).save(folder / "sky.png")
    cases = {
        "four lamps with no shadows": (hall(), False),
        "with a panorama": (hall(panorama="sky.png"), False),
        "with shadows from still lamps": (hall(casts_shadows=True), False),
        "with shadows from moving lamps": (hall(casts_shadows=True), True),
    }
    views = [View(write(folder / f"{title}.json", data), moves) for title, (data, moves) in cases.items()]
    times = np.array([[it.frame_cpu_time() for it in views] for _ in range(3 + FRAMES)][3:])
    for title, column in zip(cases, times.T, strict=True):
        print(f"{title}: {np.median(column):.0f} ms of CPU a frame, {np.median(column / times[:, 0]):.2f} of the first")
    for view in views:
        view.release()


if __name__ == "__main__":
    application = start_application()
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
