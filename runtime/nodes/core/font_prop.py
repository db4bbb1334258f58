"""The `font` prop, which labels and the HUD's nodes share."""

from collections.abc import Iterator

from diorama.runtime.assets.fonts import FONT_SUFFIXES, FontData
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.references import FileReference


def font_field(help: str) -> FileReference:
    return FileReference("font", FONT_SUFFIXES, help, incanto=Incanto.NO)


def font_warnings(font: AssetRef[FontData]) -> Iterator[Diagnostic]:
    if font.asset and font.asset.error:
        message = f"The default font stands in for {font.name}. {font.asset.error}"
        yield Diagnostic("warning", "missing-font", message, ("props", "font"))
