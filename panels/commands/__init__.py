"""The editor's named commands, and the menus and Qt actions that are built from them."""
