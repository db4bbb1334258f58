"""The limit on the memory of all assets, and how textures are kept small."""

import gc
import io

import numpy as np
import pytest
from PIL import Image

from diorama.editor.checks import check_world
from diorama.runtime.assets import memory, stored_images
from diorama.runtime.assets.images import read_image, read_texture
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.assets.memory import LIMIT_VARIABLE, asset_memory
from tests.support import art_levels, models


@pytest.fixture
def room_for_two_images(monkeypatch):
    """An image of 1,024 × 1,024 pixels takes 9.3 MB."""
    gc.collect()
    monkeypatch.setattr(memory, "_COLLECTION_SECONDS", 0)
    monkeypatch.setenv(LIMIT_VARIABLE, str(asset_memory.used // 2**20 + 22))


def png(pixels):
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG", compress_level=0)
    return content.getvalue()


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def test_an_image_past_the_limit_is_a_placeholder_with_a_warning(edit, tmp_path, room_for_two_images):
    edited_scene = edit(art_levels.write_image_level(tmp_path, 3, 1024))
    (warning,) = check_world(edited_scene.physics)
    assert sum(it.file.value is not None for it in edited_scene.tree.root.children) == 2
    assert f"It needs 10 MB of memory, and all assets together may take {asset_memory.limit >> 20:,} MB" in str(
        warning.problem
    )


def test_a_refused_image_loads_once_there_is_room(tmp_path, room_for_two_images):
    art_levels.write_image_level(tmp_path, 3, 1024)
    library = AssetLibrary()
    *loaded, refused = (library.get(read_image, f"image{index}.png", tmp_path) for index in range(3))
    library.reload_changed()
    assert refused.error
    loaded.append(loaded)  # only the cycle collector can free them now, as with a closed scene
    del loaded
    library.reload_changed()
    assert refused.value.size == (1024, 1024) and not refused.error


def test_a_limit_that_is_not_a_number_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "2GB")
    assert LIMIT_VARIABLE in AssetLibrary().get(read_image, models.save_image(tmp_path / "a.png").name, tmp_path).error


def test_equal_textures_are_shared_and_large_ones_keep_their_pixels_in_a_file():
    first, second, third = (noise(seed, 512, 600, 4) for seed in range(3))
    kept, dropped = read_texture(png(first)), read_texture(png(second))
    assert read_texture(png(first)) is kept and isinstance(kept, stored_images.StoredImage)
    used, earlier = asset_memory.used, dropped.pixels
    del dropped
    assert asset_memory.used <= used - second.nbytes
    reusing = read_texture(png(third))
    assert kept.size == (600, 512)
    for actual, expected in ((kept.pixels, first), (earlier, second), (reusing.pixels, third)):
        assert np.array_equal(actual, expected)


def test_a_texture_stays_in_memory_if_the_disk_is_full(monkeypatch):
    def fail(pixels):
        raise OSError("No space left on device")

    monkeypatch.setattr(stored_images._pixel_file, "write", fail)
    pixels = noise(9, 512, 512, 4)
    assert np.array_equal(read_texture(png(pixels)).pixels, pixels)


def test_a_large_texture_is_reduced_alike_with_and_without_alpha():
    colors = noise(0, 8, 5000, 3)
    opaque = np.dstack([colors, np.full((8, 5000), 255, np.uint8)])
    assert np.array_equal(read_texture(png(colors)).pixels, read_texture(png(opaque)).pixels)


def test_loads_are_delivered_in_batches(tmp_path):
    art_levels.write_image_level(tmp_path, 3, 1024)
    library = AssetLibrary()
    library.enable_background_loading()
    assets = [library.get(read_image, f"image{index}.png", tmp_path) for index in range(3)]
    library.deliver_loaded(wait=True, max_bytes=12 * 2**20)
    assert [it.is_loading for it in assets] == [False, False, True] and library.is_busy
    library.close()


def test_a_large_jpeg_is_reduced_to_the_same_size_as_a_png():
    content, image = io.BytesIO(), Image.new("RGB", (4500, 90), (200, 40, 90))
    image.save(content, "JPEG")
    texture = read_texture(content.getvalue())
    assert texture.size == read_texture(png(np.asarray(image))).size
    assert np.abs(texture.pixels - np.array([200, 40, 90, 255])).max() < 4
