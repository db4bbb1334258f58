"""What reading a tile set and reading a material have in common."""

from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Record, Values
from diorama.runtime.scene.json_text import Json, parse
from diorama.runtime.scene.problems import excerpt


def parse_asset(content: AssetContent) -> Json:
    try:
        return parse(content.data)[0]
    except UnicodeDecodeError:
        raise AssetError("It is not UTF-8 text.") from None
    except ValueError as error:
        raise AssetError(str(error)) from None


def checked_values(record: Record, data: Json, noun: str) -> tuple[Values, list[str]]:
    """Returns a file's values and warnings. The record's defaults give its `type` and `format`. Raises AssetError."""
    if not isinstance(data, dict) or data.get("type") != record.default["type"]:
        raise AssetError(f"It is not a {noun}: its 'type' must be \"{record.default['type']}\".")
    newest = record.default["format"]
    if isinstance(version := data.get("format"), int | float) and version > newest:
        raise AssetError(f"It has format {excerpt(version)}, and this Diorama reads format {newest}.")
    diagnostics = Diagnostics()
    values = record.read(data, (), diagnostics)
    if diagnostics.errors:
        raise AssetError(diagnostics.errors[0])
    return values, [it.message for it in diagnostics.entries]
