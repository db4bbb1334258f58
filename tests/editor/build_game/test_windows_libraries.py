"""A build for Windows gets the DLLs that it needs, wherever its Python keeps them."""

import pytest

from diorama.editor.build_game.bundled_python.pe import imported_dlls
from diorama.editor.build_game.bundled_python.windows_libraries import windows_libraries
from diorama.runtime.scene.problems import SceneError
from tests.support.pe_files import write_pe


@pytest.mark.parametrize(
    ("libraries", "cpp_runtime"),
    [("DLLs", "Qt"), ("Library/bin", "python"), (".", "python")],
    ids=["python.org", "conda", "standalone app"],
)
def test_each_layout_of_python_gives_what_is_imported_and_no_more(tmp_path, libraries, cpp_runtime):
    prefix, qt = tmp_path / "python", tmp_path / "Qt"
    binaries = [
        write_pe(prefix / "python.exe", "python311.dll", "KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll"),
        write_pe(prefix / "DLLs/_ssl.pyd", "libssl-3.dll", "ucrtbase.dll"),
        write_pe(tmp_path / "pybullet.pyd", "MSVCP140.dll"),
        write_pe(qt / "QtCore.pyd", "Qt6Core.dll"),
        write_pe(qt / "Qt6Core.dll"),
        write_pe(qt / "msvcp140.dll"),
    ]
    expected = [
        write_pe(prefix / "python311.dll", "VCRUNTIME140.dll"),
        write_pe(prefix / "vcruntime140.dll"),
        write_pe(prefix / libraries / "libssl-3.dll", "libcrypto-3.dll"),
        write_pe(prefix / libraries / "libcrypto-3.dll", "libssl-3.dll"),
        write_pe(tmp_path / cpp_runtime / "msvcp140.dll"),
    ]
    for unwanted in ("tk86t.dll", "ucrtbase.dll", "api-ms-win-crt-heap-l1-1-0.dll", "Qt6Core.dll"):
        write_pe(prefix / libraries / unwanted)
    assert windows_libraries({it.name: it for it in binaries}, prefix) == {it.name: it for it in expected}


@pytest.mark.parametrize("length", [0, 10, 70, 300, 520])
def test_a_damaged_library_is_named(tmp_path, length):
    path = write_pe(tmp_path / "cut.dll", "a.dll")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(SceneError, match=r"cut\.dll: error: This library can't be read"):
        imported_dlls(path)
