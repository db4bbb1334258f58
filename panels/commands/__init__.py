"""What a command is, and the Qt actions and menus that are built from the registered ones."""
