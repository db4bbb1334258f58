"""The audio mixer. The tests listen to what SDL sends to the device."""

import ctypes
import time

import numpy as np
import pytest

from diorama.runtime.assets.model import AssetContent
from diorama.runtime.assets.sounds import encode_wav, read_sound
from diorama.runtime.host.audio.audio_device import mix
from diorama.runtime.host.audio.mixer import MAX_VOICES, Mixer
from tests.support.scenes import corpus_folder, node, scene
from tests.support.systems import IS_WINDOWS

RATE = 44100
LOUD = 16000


class Ear:
    def listen(self):
        """The next tenth of a second that the device gets, once its buffers have turned over."""
        heard, start, deadline = bytearray(), 16384, time.monotonic() + 20
        tap = mix.mix_func(lambda _, samples, size: heard.extend(ctypes.string_at(samples, size)))
        mix.Mix_SetPostMix(tap, None)
        try:
            while len(heard) < start + 4 * RATE // 10:
                assert time.monotonic() < deadline
                time.sleep(0.002)
        finally:
            mix.Mix_SetPostMix(mix.mix_func(), None)
        return np.frombuffer(heard, np.int16, 2 * RATE // 10, offset=start).reshape(-1, 2)

    def levels(self):
        return pytest.approx(np.abs(self.listen()).max(axis=0) / LOUD, abs=0.02)


@pytest.fixture
def ear(tmp_path, monkeypatch):
    """The disk driver runs faster than a real device. On Windows, it takes its delay for the name of its file."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy" if IS_WINDOWS else "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "5")
    return Ear()


@pytest.fixture
def hum(tmp_path):
    """Makes a player of half a minute at 441 Hz."""
    cycle = (LOUD * np.sin(np.arange(100) * 2 * np.pi / 100)).astype(np.int16)
    (tmp_path / "hum.wav").write_bytes(encode_wav(cycle.tobytes() * 441 * 30, 1, RATE))
    return lambda **props: node("Hum", "AudioPlayer", **{"src": str(tmp_path / "hum.wav"), "autoplay": True} | props)


@pytest.fixture
def mixed(play, ear):
    mixers = []

    def start(data):
        game = play(data)
        mixers.append(Mixer(game))
        game.after_tick.append(mixers[-1].sync)
        game.tick()
        return game

    yield start
    for mixer in mixers:
        mixer.close()


def test_volume_and_the_players_settings_multiply(mixed, hum, ear):
    game = mixed(scene(hum(volume=0.8, bus="music")))
    for stored, expected in [
        ({}, 0.8),
        ({"volume.master": 0.5, "volume.music": 0.5, "volume.sfx": 0}, 0.2),
        ({"muted": True}, 0),
        ({"volume.master": "loud", "volume.music": 1e99}, 0.8),
    ]:
        game.stored = stored
        game.tick()
        assert ear.levels() == [expected] * 2


def test_pitch_changes_the_note(mixed, hum, ear):
    mixed(scene(hum(pitch=2)))
    assert 10 * np.abs(np.fft.rfft(ear.listen()[:, 0])).argmax() == pytest.approx(882, abs=10)


def test_a_spatial_sound_follows_its_parent(mixed, hum, ear, space):
    source = node("Source", f"Node{space.dimension}D", hum(spatial=True, refDistance=2, maxDistance=20))
    game = mixed(space.scene(node("Camera", f"Camera{space.dimension}D"), source))
    for place, expected in [((4, 0), [0.1, 0.5]), ((-2, 0), [1, 0.2]), ((0, 8), [0.25, 0.25]), ((0, 21), [0, 0])]:
        game.tree.find("Source").position = tuple(space.vector(*place))
        game.tick()
        assert ear.levels() == expected


@pytest.mark.parametrize(("loop", "expected"), [(False, [0.1, 0.5]), (True, [0, 0])])
def test_a_sound_outlasts_its_node_unless_it_loops(mixed, hum, ear, loop, expected):
    coin = node("Coin", "Node3D", hum(autoplay=False, spatial=True, loop=loop), position=[10, 0, 0])
    game = mixed(scene(node("Camera", "Camera3D"), coin))
    game.tree.find("Coin/Hum").play()
    game.tree.find("Coin").queue_free()
    game.tick()
    assert ear.levels() == expected


def test_stop_is_silence_and_a_restart_does_not_double_the_music(mixed, hum, ear):
    game = mixed(scene(hum(bus="music", volume=0.5)))
    game.restart()
    game.tick()
    assert ear.levels() == [0.5, 0.5]
    game.tree.find("Hum").stop()
    game.tick()
    assert ear.levels() == [0, 0]


def test_a_crowd_of_effects_does_not_push_out_the_music(mixed, hum, ear):
    crowd = [node(f"Bee{it}", "Node", hum(volume=0)) for it in range(MAX_VOICES + 5)]
    mixed(scene(hum(bus="music"), *crowd))
    assert (mix.Mix_Playing(-1), [1, 1]) == (MAX_VOICES, ear.levels())


def test_real_files_have_the_length_that_ffprobe_reports():
    expected = {"coin": 0.287, "jump": 0.168, "land": 0.056, "walking": 0.901}
    files = {name: corpus_folder() / f"kenney/sounds/{name}.ogg" for name in expected}
    seconds = {name: read_sound(AssetContent(it.read_bytes(), it)).seconds for name, it in files.items()}
    assert seconds == pytest.approx(expected, abs=0.001)
