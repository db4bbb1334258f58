"""Finding, loading and unloading plug-ins, and switching off one that fails."""
