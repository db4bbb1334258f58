"""Sound files that FFmpeg, SoX, LAME, oggenc and opusenc made. Each is a quarter of a second at 440 Hz."""

from pathlib import Path

SOUND_FILES = Path(__file__).parents[1] / "runtime" / "assets" / "sound_files"


def sound_file(name):
    return (SOUND_FILES / name).read_bytes()
