"""OpenGL 3.3's functions and constants, with C's signatures. Import it as `GL`.

These are PyOpenGL's raw bindings. Its `OpenGL.GL` wraps every function up to version 4.6 as it is imported, which took
a tenth of the editor's launch.
"""

# ruff: noqa: E402, F403
from typing import TYPE_CHECKING, Any

import OpenGL

OpenGL.ERROR_CHECKING = False  # it would import `OpenGL.GL` after all. The renderer checks once in each frame.

from OpenGL.raw.GL.VERSION.GL_1_0 import *
from OpenGL.raw.GL.VERSION.GL_1_1 import *
from OpenGL.raw.GL.VERSION.GL_1_2 import *
from OpenGL.raw.GL.VERSION.GL_1_3 import *
from OpenGL.raw.GL.VERSION.GL_1_4 import *
from OpenGL.raw.GL.VERSION.GL_1_5 import *
from OpenGL.raw.GL.VERSION.GL_2_0 import *
from OpenGL.raw.GL.VERSION.GL_2_1 import *
from OpenGL.raw.GL.VERSION.GL_3_0 import *
from OpenGL.raw.GL.VERSION.GL_3_1 import *
from OpenGL.raw.GL.VERSION.GL_3_3 import *

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
