"""Every command of the editor, by name. Menus, toolbars, shortcuts and the palette are made from these."""
