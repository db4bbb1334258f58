"""What plug-ins are written with. A plug-in is a module with a function `register(editor)`.

Importing this loads no Qt widgets.
"""

from diorama.editor.document.scene_access import EditError
from diorama.editor.plugins.api.edit import Edit
from diorama.editor.plugins.api.export_output import ExportOutput
from diorama.editor.plugins.api.import_output import ImportOutput
from diorama.editor.plugins.api.inspector_field import InspectorField
from diorama.editor.plugins.api.scene import Hit, Scene
from diorama.editor.plugins.api.scene_node import SceneNode
from diorama.editor.plugins.api.tool_event import ToolEvent
from diorama.panels.plugins.editor import Editor

__all__ = [
    "Edit",
    "EditError",
    "Editor",
    "ExportOutput",
    "Hit",
    "ImportOutput",
    "InspectorField",
    "Scene",
    "SceneNode",
    "ToolEvent",
]
