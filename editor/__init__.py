"""The editor's logic: documents, commands, tools and play mode. It contains no widgets."""
