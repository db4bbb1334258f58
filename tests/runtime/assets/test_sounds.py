"""Which sound files are read, how long they are, and that the audio device gets a sound of that length."""

import io

import numpy as np
import pytest
import soundfile

from diorama.runtime.assets import sounds
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.assets.sounds import encode_wav, read_sound
from diorama.runtime.host.audio.audio_device import device_samples
from tests.support.sounds import sound_file

DEVICE_RATE = 44100
MP3_FRAME_SECONDS = 1152 / 44100

TAGGED = sound_file("tagged.mp3")
TAG, FRAMES = TAGGED[: TAGGED.index(b"\xff\xfb")], TAGGED[TAGGED.index(b"\xff\xfb") :]


def read(data):
    return read_sound(AssetContent(data, None))


def left_channel(sound, pitch=1.0):
    return np.frombuffer(device_samples(sound, pitch), np.int16)[::2]


def tone(hertz, rate, seconds):
    samples = 16000 * np.sin(np.arange(round(rate * seconds)) * 2 * np.pi * hertz / rate)
    return encode_wav(samples.astype(np.int16).tobytes(), 1, rate)


GOOD = {  # with the codec, and the length that FFmpeg decodes
    "adpcm": (sound_file("adpcm.wav"), "wav", 0.2545),
    "streamed": (sound_file("streamed_mu_law.wav"), "wav", 0.25),
    "float64": (sound_file("float64.wav"), "wav", 0.25),
    "six channels": (sound_file("six_channels.wav"), "wav", 0.25),
    "cut short": (tone(440, 8000, 1)[: 44 + 4000], "wav", 0.25),
    "vorbis": (sound_file("vorbis.ogg"), "vorbis", 0.25),
    "opus": (sound_file("opus.ogg"), "opus", 0.25),
    "tagged": (TAGGED, "mp3", 0.25),
    "no Xing header": (sound_file("no_xing_header.mp3"), "mp3", 11 * MP3_FRAME_SECONDS),
    "padding after the tag": (TAG + bytes(5000) + FRAMES, "mp3", 12 * MP3_FRAME_SECONDS),
}


@pytest.mark.parametrize(("data", "codec", "seconds"), GOOD.values(), ids=GOOD)
def test_a_file_is_as_long_as_what_is_heard(data, codec, seconds):
    sound = read(data)
    heard = left_channel(sound)
    assert (sound.codec, sound.seconds) == (codec, pytest.approx(seconds, abs=1e-4))
    assert len(heard) == pytest.approx(sound.seconds * DEVICE_RATE, abs=1)
    assert np.abs(np.fft.rfft(heard, DEVICE_RATE)).argmax() == pytest.approx(440, abs=2)


def test_a_loud_ogg_file_is_clipped_where_it_overshoots():
    file = io.BytesIO()
    soundfile.write(file, 1.5 * np.sin(np.arange(4000) / 20), 8000, format="OGG")
    samples = np.frombuffer(read(file.getvalue()).decode().data, np.int16).astype(int)
    assert samples.max() == 32767
    assert np.abs(np.diff(samples)).max() < 20000


def test_an_mp3_with_two_tags_is_heard_whole():
    once, twice = read(TAGGED), read(TAG + TAGGED)
    assert once.decode().data in twice.decode().data
    assert twice.seconds < once.seconds + 3 * MP3_FRAME_SECONDS  # the encoder's own silence may be kept


BAD = {
    "nothing": (b"", "It is damaged"),
    "text": (b"la la la\n" * 100, "It is damaged"),
    "only a tag": (TAG, "It is damaged"),
    "huge Ogg comment": (
        sound_file("vorbis.ogg").replace(b"\3vorbis4\0\0\0", b"\3vorbis\xff\xff\xff\x7f"),
        "It is damaged",
    ),
    "rare encoding": (sound_file("yamaha_adpcm.wav"), "an encoding that Diorama can't read"),
    "no samples": (encode_wav(b"", 1, 8000), "It is empty"),
    "low rate": (encode_wav(bytes(20), 1, 999), "Its sample rate is 999 Hz"),
}


@pytest.mark.parametrize(("data", "cause"), BAD.values(), ids=BAD)
def test_a_file_that_would_be_silent_is_refused(data, cause):
    with pytest.raises(AssetError, match=cause):
        read(data)


def test_a_sound_may_be_ten_minutes_long_and_no_longer():
    assert read(encode_wav(bytes(2 * 600_000), 1, 1000)).seconds == 600
    with pytest.raises(AssetError, match="longer than 10 minutes"):
        read(encode_wav(bytes(2 * 600_001), 1, 1000))


def test_the_samples_of_all_channels_count_towards_their_limit(monkeypatch):
    monkeypatch.setattr(sounds, "MAX_SAMPLES", 2999)
    with pytest.raises(AssetError, match="more than 2,999 samples"):
        read(sound_file("six_channels.wav"))


@pytest.mark.parametrize("rate", [1000, 22050, 44100, 48000, 384_000])
@pytest.mark.parametrize("pitch", [0.25, 1, 4])
def test_resampling_keeps_a_sound_to_its_end(rate, pitch):
    heard = left_channel(read(encode_wav(np.full(400, 10000, np.int16).tobytes(), 1, rate)), pitch)
    assert len(heard) == pytest.approx(400 / rate / pitch * DEVICE_RATE, rel=1e-3, abs=1)
    assert heard[len(heard) * 9 // 10] > 5000


def test_resampling_adds_no_noise_that_can_be_heard():
    power = np.abs(np.fft.rfft(left_channel(read(tone(9000, 48000, 1.2)))[1000 : 1000 + DEVICE_RATE])) ** 2
    assert power[9000] / (power.sum() - power[9000]) > 1e5
