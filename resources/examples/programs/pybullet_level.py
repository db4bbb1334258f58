"""Drops a ball into a 3D Diorama level in pybullet, and prints where things end: python pybullet_level.py SCENE"""

import argparse
import time

import pybullet

import diorama

STEP = 1 / 60


def drop_ball(level: dict[str, int]) -> int:
    """Adds a ball of the program's own, above the middle of the level's bodies, and points the camera there."""
    places = [pybullet.getBasePositionAndOrientation(body)[0] for body in level.values()] or [(0, 0, 0)]
    x, y, z = (sum(values) / len(places) for values in zip(*places, strict=True))
    top = max(place[2] for place in places)
    shape = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=0.4)
    ball: int = pybullet.createMultiBody(baseMass=2, baseCollisionShapeIndex=shape, basePosition=(x, y, top + 5))
    pybullet.changeDynamics(ball, -1, restitution=0.6)
    pybullet.changeVisualShape(ball, -1, rgbaColor=(0.9, 0.2, 0.2, 1))
    pybullet.resetDebugVisualizerCamera(20, 20, -30, (x, y, z))
    return ball


def simulate(scene: str, seconds: float, headless: bool) -> None:
    client = pybullet.connect(pybullet.DIRECT if headless else pybullet.GUI)
    pybullet.setPhysicsEngineParameter(fixedTimeStep=STEP, numSubSteps=4)
    pybullet.configureDebugVisualizer(pybullet.COV_ENABLE_GUI, False)
    pybullet.configureDebugVisualizer(pybullet.COV_ENABLE_RENDERING, False)  # or it would draw after each body
    bodies = diorama.add_to_pybullet(scene, client)
    bodies["ball"] = drop_ball(bodies)
    pybullet.configureDebugVisualizer(pybullet.COV_ENABLE_RENDERING, True)

    for _ in range(round(seconds / STEP)):
        pybullet.stepSimulation()
        if not headless:
            time.sleep(STEP)

    for name, body in bodies.items():
        if pybullet.getDynamicsInfo(body, -1)[0] > 0:  # only what can move has a mass
            x, y, z = pybullet.getBasePositionAndOrientation(body)[0]
            print(f"{name}: {x:.2f} {y:.2f} {z:.2f}")
    pybullet.disconnect()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--seconds", type=float, default=10, help="how long to simulate")
    parser.add_argument("--headless", action="store_true", help="open no window, and run as fast as possible")
    arguments = parser.parse_args()
    try:
        simulate(arguments.scene, arguments.seconds, arguments.headless)
    except diorama.SceneError as error:
        parser.exit(1, f"{error}\n")
    except pybullet.error:
        if pybullet.isConnected():  # otherwise the window was closed
            raise
