"""Copies the running Python, with some of its packages, into a folder that works on a machine with no Python.

A game and the editor's standalone app are both made this way. The app is therefore an ordinary Python installation,
from which a game can be built in turn.
"""
