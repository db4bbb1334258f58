"""The HUD's nodes, which hold only state. `runtime.host` shows them as Qt widgets."""

from runtime.nodes.core.node import Node
from runtime.nodes.hud.base import UiPanel
from runtime.nodes.hud.controls import UiButton
from runtime.nodes.hud.dialogue import UiDialogue
from runtime.nodes.hud.displays import UiBanner, UiBar, UiText
from runtime.nodes.hud.layer import HudLayer
from runtime.nodes.hud.settings import (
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
