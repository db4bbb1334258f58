"""The widgets that edit custom properties: the inspector's section, and one over plain JSON for other panels."""

from diorama.panels.inspector.custom_properties.json_editor import CustomPropertiesEditor

__all__ = ["CustomPropertiesEditor"]
