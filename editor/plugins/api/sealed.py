"""The base class that keeps a member added in a later release from clashing with a plug-in's own."""

from diorama.runtime.nodes.core.script_names import is_engine_module


class Sealed:
    """Plug-ins can't subclass it. Each subclass has `__slots__`, so they can't add attributes either."""

    __slots__ = ("__weakref__",)  # PySide crashes if a method of an object without one is a slot and outlives it

    def __init_subclass__(cls) -> None:
        if not is_engine_module(cls.__module__):
            raise TypeError(
                f"{cls.__name__} can't extend a class of diorama.plugins. Keep one in an attribute instead."
            )
