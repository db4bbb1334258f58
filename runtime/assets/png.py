"""Writes images as PNG, for exports."""

import base64
import io
import re
from urllib.parse import quote, unquote

from PIL import Image

from diorama.runtime.assets.model import ImageData


def png_data_uri(image: ImageData, stem: str = "") -> str:
    """`stem` is kept in the URI, so that an exporter can give the file a name that its user knows."""
    content = io.BytesIO()
    Image.fromarray(image.pixels).save(content, "PNG")
    name = f";name={quote(stem, safe='', errors='replace')}.png" if stem else ""
    return f"data:image/png{name};base64,{base64.b64encode(content.getvalue()).decode()}"


def stem_in_data_uri(uri: str) -> str:
    found = re.match(r"data:image/png;name=([^;,]+)\.png;", uri)
    return re.sub(r"[^\w -]", "_", unquote(found[1])) if found else ""
