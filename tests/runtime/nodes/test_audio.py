"""Audio nodes."""

import numpy as np
import pytest

from diorama.runtime.assets.model import AssetContent
from diorama.runtime.assets.sounds import encode_wav, read_sound
from diorama.runtime.assets.synth import PRESETS, synthesise
from diorama.runtime.tree.validation import validate
from tests.support.scenes import advance, build, node, scene

RATE = 8000


def silence(seconds):
    return encode_wav(bytes(2 * round(RATE * seconds)), 1, RATE)


@pytest.fixture
def half_second(tmp_path):
    (tmp_path / "half.wav").write_bytes(silence(0.5))
    return str(tmp_path / "half.wav")


def playing(play, **props):
    game = play(scene(node("Sound", "AudioPlayer", **props)))
    player, ends = game.tree.find("Sound"), []
    player.connect("finished", lambda: ends.append(game.ticks + 1))
    return game, player, ends


@pytest.mark.parametrize(
    ("props", "expected"),
    [({}, [30]), ({"pitch": 2}, [15]), ({"pitch": 0.5}, [60]), ({"loop": True}, []), ({"autoplay": False}, [])],
)
def test_a_sound_finishes_on_the_step_that_its_length_gives(play, half_second, props, expected):
    game, _, ends = playing(play, **{"src": half_second, "autoplay": True} | props)
    advance(game, 70)
    assert ends == expected


def test_play_starts_again_and_stop_does_not_finish(play, half_second):
    game, player, ends = playing(play, src=half_second, autoplay=True)
    for name, steps in (("play", 20), ("play", 40), ("play", 10), ("stop", 40)):
        player.call_handler(name, (12, 88))
        advance(game, steps)
    assert (ends, player.readonly_props()) == ([50], {"isPlaying": False})


def test_a_sound_goes_on_under_a_pause_menu(play):
    game, _, ends = playing(play, preset="win", autoplay=True)
    game.is_time_running = False
    advance(game, 70)
    assert ends == [60]


@pytest.mark.parametrize("src", ["gone.wav", "https://example.invalid/a.ogg"])
def test_a_file_that_does_not_load_warns_and_is_over_at_once(play, src):
    game, _, ends = playing(play, src=src, autoplay=True)
    advance(game, 3)
    (finding,) = validate(game.tree)
    assert (finding.diagnostic.code, ends) == ("placeholder-sound", [1])


@pytest.mark.parametrize(
    ("rolloff", "expected"), [("inverse", [1, 1, 0.5, 0.2, 0.05, 0, 0]), ("linear", [1, 1, 0.9, 0.6, 0.1, 0, 0])]
)
def test_a_spatial_sound_fades_out_between_its_two_distances(rolloff, expected):
    player = build(scene(node("Sound", "AudioPlayer", refDistance=2, maxDistance=22, rolloff=rolloff))).find("Sound")
    assert [player.attenuation_at(it) for it in (0, 2, 4, 10, 20, 22, 99)] == pytest.approx(expected)


def test_a_spatial_sounds_helper_lines_ring_both_distances(space):
    player = build(space.scene(node("Sound", "AudioPlayer", spatial=True, refDistance=2, maxDistance=9))).find("Sound")
    assert set(np.linalg.norm(player.guide() / space.metre, axis=-1).round(6).flat) == {2, 9}


def test_each_preset_is_its_own_sound_and_neither_clips_nor_clicks():
    sounds = [synthesise(name) for name in PRESETS]
    assert len({it.data for it in sounds}) == 10
    for sound in sounds:
        samples = np.frombuffer(sound.data[44:], np.int16)
        assert read_sound(AssetContent(sound.data, None)).seconds == sound.seconds
        assert 8000 < np.abs(samples).max() < 20000
        assert samples[0] == samples[-1] == 0
