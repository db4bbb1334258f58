"""Drawing solids with the Block tool, and their handles."""
