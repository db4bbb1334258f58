"""A scene's reference to the panorama that its settings name."""

from collections.abc import Iterator

from diorama.runtime.assets.library import Asset, AssetLibrary
from diorama.runtime.assets.panorama import Panorama, has_panorama_shape, read_panorama
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.problems import excerpt

PANORAMA_ADDRESS = ("environment", "panorama")


class PanoramaRef:
    def __init__(self, scope: SceneScope, dimension: int, assets: AssetLibrary) -> None:
        self._scope = scope
        self._dimension = dimension
        self._assets = assets
        self._location: object = None
        self._asset: Asset[Panorama] | None = None

    @property
    def url(self) -> str:
        settings = self._scope.settings
        text: str = settings["environment"]["panorama"] if self._dimension == 3 else ""
        return settings["assets"].get(text[1:], {"url": ""})["url"] if text.startswith("$") else text

    def start_loading(self) -> None:
        """Asks for the panorama that the settings name now, unless it has been asked for."""
        url, folder = self.url, self._scope.file.folder
        if (url, folder) != self._location:
            self._location = (url, folder)
            self._asset = self._assets.get(read_panorama, url, folder) if url else None

    @property
    def asset(self) -> Asset[Panorama] | None:
        self.start_loading()
        return self._asset

    @property
    def value(self) -> Panorama | None:
        return asset.value if (asset := self.asset) else None

    def wait_until_loaded(self) -> None:
        if asset := self.asset:
            self._assets.load_now(asset)

    def check(self) -> Iterator[Diagnostic]:
        name = excerpt(self.url, 80)
        if self.asset and self.asset.error:
            message = f"The sky is drawn without its panorama {name}. {self.asset.error}"
            yield Diagnostic("warning", "placeholder-image", message, PANORAMA_ADDRESS)
        elif self.value:
            height, width = self.value.pixels.shape[:2]
            if not has_panorama_shape(width, height):
                message = f"The panorama {name} is {width} × {height} px, so it is stretched. It should be 2:1."
                yield Diagnostic("warning", "panorama-shape", message, PANORAMA_ADDRESS)
