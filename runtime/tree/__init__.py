"""The node tree that is built from a scene file. The editor's preview and the running game both use it."""
