"""A game scene with every kind of menu screen."""

from tests.support.gameplay import area, behavior_node, player, script, signal_connection
from tests.support.scenes import node


def panel(name, *buttons, extras=(), **props):
    return node(name, "UiPanel", *(node(it, "UiButton", text=it) for it in buttons), *extras, anchor="center", **props)


def menu_scene(space, *others, widgets=(), wires=(), **flow):
    settings = [node(it, f"Ui{it}") for it in ("VolumeSlider", "MuteToggle", "LanguageSelect", "RenderScaleSelect")]
    hud = node(
        "HUD",
        "HudLayer",
        node("Score", "UiText", format="@t:score"),
        panel("Title", "Play", "Options", "Continue"),
        panel("PauseMenu", "Resume", "Options", "Save"),
        panel("Options", "Back", extras=settings, visible=False),
        *widgets,
    )
    presses = {"Title/Play": "resume", "PauseMenu/Resume": "resume", "Options/Back": "back"}
    presses |= {"PauseMenu/Save": "save", "Title/Continue": "continueFrom"}
    connections = [
        signal_connection(f"HUD/{button}", "pressed", "Flow", handler) for button, handler in presses.items()
    ]
    connections += [
        signal_connection(f"HUD/{it}/Options", "pressed", "Flow", "screen", args=["/root/HUD/Options"])
        for it in ("Title", "PauseMenu")
    ]
    connections += [
        signal_connection("Rules", "scoreChanged", "HUD/Score", "setText"),
        signal_connection("Coin", "collected", "Rules", "addScore"),
    ]
    return space.scene(
        space.floor(),
        player(space, node("Catch", "Respawn"), script=script("Health")),
        area(space, "Coin", (2, 0.8), 0.5, "Pickup", value=5),
        area(space, "Flag", (4, 1), 0.5, "Checkpoint"),
        behavior_node("Rules", "ScoreKeeper", lives=1),
        behavior_node("Flow", "GameFlow", **{"titlePanelPath": "%Title", "saveSlots": "game"} | flow),
        hud,
        *others,
        name="Shell",
        strings={"en": {"score": "Score {}"}, "fr": {"score": "Points : {}"}},
        connections=[*connections, *wires],
    )
