"""Carries messages for the user to the log and the status bar."""

from PySide6.QtCore import QObject, Signal


class Messages(QObject):
    logged = Signal(str, bool)  # a line for the log, and whether it is an error
    warned = Signal(str)  # a refused edit, or a consequence of an edit that the user should know of
