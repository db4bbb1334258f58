"""Random gestures with the grey-boxing tools, from any side, raise nothing and can be undone."""

from random import Random

import numpy as np

from diorama.editor.tools.blockout.block import BlockTool
from diorama.editor.tools.blockout.cuts.cut_tool import CutTool
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.tools.transform.move import MoveTool
from diorama.editor.tools.transform.rotate import RotateTool
from diorama.editor.tools.transform.scale import ScaleTool
from diorama.runtime.geometry.free_camera import OrbitCamera
from diorama.runtime.tree.validation import validate
from tests.support.characters import seeds
from tests.support.solids import Builder, house
from tests.support.tool_driver import SIZE


@seeds(1, 30)
def test_random_gestures(edit, seed):
    random, hand = Random(seed), Builder(edit(house()))
    tools = hand.tools

    def pixel():
        return np.array([random.gauss(400, 90), random.gauss(300, 90)])

    for _ in range(40):
        if random.random() < 0.6:
            kind = random.choice([BlockTool, BlockTool, CutTool, CutTool, MoveTool, ScaleTool, RotateTool])
            hand.take(kind, **({"shape": random.choice(kind.shape.choices)} if "shape" in kind.fields else {}))
            yaw, pitch = (random.choice([0, np.pi / 2, random.uniform(-1.5, 1.5)]) for _ in range(2))
            camera = OrbitCamera(np.array([0, 2.0, 0]), yaw, pitch, random.choice([3, 15]), random.random() < 0.3)
            hand.view = camera.view(SIZE)
        keys = {"snaps": random.random() < 0.3, "shift_held": random.random() < 0.2}
        dots = [it.polygon.mean(axis=0) for it in tools.handles(hand.view) if len(it.polygon)]
        start = ViewportPointer(hand.view, random.choice(dots) if dots and random.random() < 0.4 else pixel(), **keys)
        tools.move(start)
        tools.press(start)
        for _ in range(random.choice([0, 2])):
            tools.move(ViewportPointer(hand.view, pixel(), **keys))
            tools.overlay_items(hand.view)
        tools.cancel() if random.random() < 0.1 else tools.release()
        if random.random() < 0.4 and tools.tool.key_actions(hand.edited_scene):
            tools.press_key("Return")
    assert not [it for it in validate(hand.edited_scene.tree) if it.diagnostic.severity == "error"]
    hand.history.setIndex(0)
    assert hand.json == hand.before
