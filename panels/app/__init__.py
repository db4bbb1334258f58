"""The editor's main window: starting it, its layout and theme, its files and its crash reports."""
