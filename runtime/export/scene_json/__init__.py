"""The exporter of scene JSON, which can expand the scene's prefabs, and bundle the files that it needs."""

from diorama.runtime.export.scene_json.planner import plan_scene_json

__all__ = ["plan_scene_json"]
