"""The resolved level: a scene as plain data, which every exporter and loader reads. docs/resolved.md describes it."""
