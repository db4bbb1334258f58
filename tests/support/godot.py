"""Runs Godot 4 on an exported level, and compares where its rays stop with where Diorama's do."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from diorama.runtime.export.godot.exporter import plan_godot
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.loading.open_scene import open_valid_tree

RAY_TOLERANCE = {3: 0.03, 2: 2.0}

# A virtual display has no V-Sync, which is no fault of the level.
_COMPLAINT = re.compile(r"^.*\b(?:ERROR|WARNING):(?! Could not set V-Sync).*(?:\n +at:.*)?", re.MULTILINE)

# Each probe defines `probe(level, given)`, and may define `prepare(level)`, which runs before the level is in the tree.
_PROBE_MAIN = """extends SceneTree
func _initialize():
	var job = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var level = load(job.scene).instantiate()
	if has_method("prepare"):
		call("prepare", level)
	root.add_child.call_deferred(level)
	await level.ready
	var result = await probe(level, job.given)
	FileAccess.open(job.result, FileAccess.WRITE).store_string(JSON.stringify(result))
	await process_frame
	level.free()
	OS.delay_msec(150)  # the mixer lets go of its sounds on another thread
	await process_frame
	await process_frame
	quit()
"""

_CAST_RAYS = """
func probe(level, rays):
	for node in [level] + level.find_children("*", "", true, false):
		node.set_physics_process(false)
		if node is RigidBody3D or node is RigidBody2D:
			node.freeze = true
	for i in 3:
		await physics_frame
	var distances = []
	for ray in rays:
		var start = Vector3(ray[0], ray[1], ray[2]) if ray.size() == 6 else Vector2(ray[0], ray[1])
		var hit
		if start is Vector3:
			var query = PhysicsRayQueryParameters3D.create(start, Vector3(ray[3], ray[4], ray[5]))
			hit = root.world_3d.direct_space_state.intersect_ray(query)
		else:
			var query = PhysicsRayQueryParameters2D.create(start, Vector2(ray[2], ray[3]))
			hit = root.world_2d.direct_space_state.intersect_ray(query)
		distances.append(start.distance_to(hit.position) if hit else -1.0)
	return distances
"""


class GodotProject:
    """A folder that Godot runs in. Each run fails the test if Godot prints an error or a warning."""

    def __init__(self, folder):
        if "DIORAMA_GODOT" not in os.environ:
            pytest.skip("DIORAMA_GODOT is not set")
        self.folder = Path(folder)
        self._private = self.folder / ".test"  # Godot does not scan a hidden folder
        self._private.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "project.godot").exists():
            (self.folder / "project.godot").write_text("config_version=5\n")

    def run(self, *arguments, timeout=170):
        homes = {f"XDG_{kind}_HOME": str(self._private / kind) for kind in ("CONFIG", "DATA", "CACHE")}
        command = [os.environ["DIORAMA_GODOT"], "--path", self.folder, *arguments]
        done = subprocess.run(command, capture_output=True, timeout=timeout, env=os.environ | homes)
        output = re.sub(r"\x1b\[[\d;]*m", "", (done.stdout + done.stderr).decode(errors="replace"))
        complaints = [it for it in dict.fromkeys(_COMPLAINT.findall(output)) if "V-Sync" not in it]  # Xvfb has none
        assert not complaints, "\n".join(complaints[:20])
        assert done.returncode == 0, output[-2000:]
        return output

    def import_files(self):
        """Imports the project's models, images and sounds. A scene that has none needs no import."""
        self.run("--headless", "--import")

    def open_in_editor(self, *scenes):
        """Opens scenes as the tabs of the editor's last session, since its command line takes only one."""
        paths = [self.resource_path(it) for it in scenes]
        layout = self.folder / ".godot/editor/editor_layout.cfg"
        layout.parent.mkdir(parents=True, exist_ok=True)
        layout.write_text(f"[EditorNode]\nopen_scenes=PackedStringArray({json.dumps(paths)[1:-1]})\n")
        output = self.run("--headless", "--editor", "--verbose", "--quit-after", "60")
        assert [it for it in paths if f"Loading resource: {it}" not in output] == []

    def resource_path(self, file):
        return "res://" + Path(file).relative_to(self.folder).as_posix()

    def probe(self, scene, script, given=None, options=("--headless",)):
        """Plays a .tscn or an imported .glb, and returns what the GDScript's `probe(level, given)` returns."""
        job, result, main = (self._private / name for name in ("job.json", "result.json", "probe.gd"))
        result.unlink(missing_ok=True)
        job.write_text(json.dumps({"scene": self.resource_path(scene), "given": given, "result": str(result)}))
        main.write_text(_PROBE_MAIN + script, encoding="utf-8")
        self.run(*options, "--fixed-fps", "60", "--quit-after", "5000", "--script", main, "--", job)
        return json.loads(result.read_text(encoding="utf-8"))

    def ray_agreement(self, scene, tree, count=1000):
        """Returns the share of rays that stop where Diorama's do, of those that hit something in either program."""
        rays, ours = sample_rays(tree, count)
        if tree.dimension == 2 and Path(scene).suffix == ".glb":  # it lies in the xy plane, in metres and with y up
            in_metres = np.insert(rays.reshape(-1, 4) * (0.01, -0.01, 0.01, -0.01), [2, 4], 0, axis=1)
            theirs = np.array(self.probe(scene, _CAST_RAYS, in_metres.tolist())) * 100
        else:
            theirs = np.array(self.probe(scene, _CAST_RAYS, rays.tolist()))
        hits = (ours >= 0) | (theirs >= 0)
        agrees = (ours >= 0) & (theirs >= 0) & (np.abs(ours - theirs) <= RAY_TOLERANCE[tree.dimension])
        return float(agrees.sum() / hits.sum()) if hits.any() else 1.0


def sample_rays(tree, count):
    """Returns rays from all sides at a tree's bodies, as start and end, and where Diorama stops each: -1 is a miss.

    Areas, templates and disabled bodies are aimed at too, since they must stop nothing. No ray starts inside a body,
    or comes from under a terrain, whose underside stops no ray in Godot.
    """
    for node in tree.root.walk():
        node.finish_loading()
    world = PhysicsWorld(tree, simulate=False)
    try:
        bodies = [it for it in tree.root.walk() if isinstance(it, Body) and it in world.colliders.by_node]
        templates = frozenset(it for it in bodies if it.is_template)
        size = tree.dimension
        targets = [world.bounds_of(it)[:, :size] for it in bodies]
        weights = np.array([np.linalg.norm(high - low) ** 0.5 for low, high in targets])
        weights *= [0.2 if it.kind is BodyKind.AREA else 1 for it in bodies]
        random = np.random.default_rng(0)
        rays, distances = [], []
        for index in random.choice(len(bodies), count, p=weights / weights.sum()) if bodies else ():
            low, high = targets[index]
            direction = random.normal(size=size)
            direction /= np.linalg.norm(direction)
            reach = min(np.linalg.norm(high - low), 20 if size == 3 else 400) + (1 if size == 3 else 40)
            start = random.uniform(low, high) - direction * reach
            hit = world.cast_ray(start, direction, 2 * reach, exclude=templates)
            if not hit or (hit.distance > 0 and not _is_under_terrain(hit, world)):
                rays.append([*start, *(start + direction * 2 * reach)])
                distances.append(hit.distance if hit else -1.0)
        return np.array(rays), np.array(distances)
    finally:
        world.close()


def _is_under_terrain(hit, world):
    return world.shape_of(hit.node).shape.name == "heightfield" and hit.normal[1] < 0


def export_to_godot(scene, destination, scripts=None):
    """Writes a scene file as a .tscn, and returns the plan."""
    plan = ExportPlan(Path(scene), Path(destination))
    plan_godot(resolve_level(open_valid_tree(scene, scripts)), plan)
    plan.write()
    return plan
