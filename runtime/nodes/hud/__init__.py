"""The HUD's nodes, which hold only state. `runtime.host` shows them as Qt widgets."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.base import UiPanel
from diorama.runtime.nodes.hud.controls import UiButton
from diorama.runtime.nodes.hud.dialogue import UiDialogue
from diorama.runtime.nodes.hud.displays import UiBanner, UiBar, UiImage, UiText
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.hud.settings import (
    UiFrameCapSelect,
    UiLanguageSelect,
    UiMuteToggle,
    UiQualitySelect,
    UiRenderScaleSelect,
    UiVolumeSlider,
)

HUD_TYPES: tuple[type[Node], ...] = (
    HudLayer,
    UiPanel,
    UiText,
    UiImage,
    UiButton,
    UiBar,
    UiBanner,
    UiDialogue,
    UiVolumeSlider,
    UiMuteToggle,
    UiQualitySelect,
    UiLanguageSelect,
    UiRenderScaleSelect,
    UiFrameCapSelect,
)
