"""Which system this is."""

import sys

NAME: str = sys.platform  # read it as `system.NAME` at each call, so that a test can choose another system's tables
