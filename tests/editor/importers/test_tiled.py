"""Importing maps from Tiled."""

import base64
import zlib

import numpy as np
import pytest

from diorama.editor.checks import check_tree
from diorama.editor.document.scene_access import EditError
from diorama.editor.importers.tiled import import_map
from diorama.runtime.nodes.tiles.cells import FLIP_X
from tests.support.models import save_image
from tests.support.scenes import scene, write

IDS = [0, 2 + (1 << 31), 0, 1, 1, 1]
MAP = 'version="1.10" tiledversion="1.10.2" renderorder="right-down" width="3" height="2"'
MAP += ' tilewidth="16" tileheight="16" nextlayerid="9" nextobjectid="9"'
TILESET = """<tileset name="ground" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<image source="ground.png" width="32" height="16"/>
<tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
<tile id="1"><animation><frame tileid="0" duration="100"/></animation></tile></tileset>"""
LAYERS = f"""<tileset firstgid="1" source="art/ground.tsx"/>
<tileset firstgid="3" name="props" tilewidth="40" tileheight="20" tilecount="1" columns="0">
<tile id="0"><image source="art/sign.png" width="40" height="20"/></tile></tileset>
<layer id="1" name="Ground/1" width="3" height="2"><data encoding="base64" compression="zlib">
{base64.b64encode(zlib.compress(np.array(IDS, "<u4").tobytes())).decode()}</data></layer>
<imagelayer id="3" name="Sky" parallaxx="0.5"><image source="art/sign.png" width="40" height="20"/></imagelayer>
<group id="4" name="Things" offsetx="100" offsety="0"><objectgroup id="2" name="Objects">
<object id="1" name="Wall" x="0" y="0" width="40" height="10" rotation="90"/>
<object id="2" name="Wall" type="trigger" x="0" y="50" width="20" height="20"><ellipse/></object>
<object id="3" name="Ramp" x="0" y="100"><polygon points="0,0 30,0 30,-20"/></object>
<object id="4" name="Knot" x="0" y="100"><polygon points="0,0 30,20 30,0 0,20"/></object>
<object id="5" name="Sign" gid="3" x="10" y="200" width="80" height="40"/>
<object id="6" name="Wire" x="0" y="300"><polyline points="0,0 30,0 30,30"/></object>
<object id="7" name="Brick" gid="1" x="0" y="400" width="16" height="16"/>
</objectgroup></group>"""


@pytest.fixture
def edited_scene(edit, tmp_path):
    save_image(tmp_path / "maps/art/ground.png", size=(32, 16))
    save_image(tmp_path / "maps/art/sign.png")
    (tmp_path / "maps/art/ground.tsx").write_text(TILESET)
    return edit(write(tmp_path / "level.scene.json", scene(dimension=2)))


def tmx(folder, layers=LAYERS, orientation="orthogonal", encoding="utf-8"):
    text = f'<?xml version="1.0"?>\n<map {MAP} infinite="0" orientation="{orientation}">{layers}</map>'
    (folder / "maps/cave.tmx").write_text(text, encoding)
    return folder / "maps/cave.tmx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_tmx_map_comes_in_whole_and_what_does_not_is_listed(edited_scene, tmp_path, encoding):
    left_out = "\n".join(import_map(edited_scene, tmx(tmp_path, encoding=encoding)))
    assert all(it in left_out for it in ("Tile animations: ground", "Parallax and repeating: Sky", "corners: Knot"))
    assert [it.problem for it in check_tree(edited_scene.tree)] == []
    ground, things = edited_scene.tree.find("cave/Ground_1"), edited_scene.tree.find("cave/Things/Objects").children
    assert ground.layout.values.tolist() == [[0, 2 + FLIP_X, 0], [1, 1, 1]] and ground.open_tiles == (1,)
    bounds = [edited_scene.physics.bounds_of(it)[:, :2].ravel() for it in (ground, *things[:3])]
    wanted = [(0, 16, 48, 32), (90, 0, 100, 40), (100, 50, 120, 70), (100, 80, 130, 100)]
    assert np.array(bounds) == pytest.approx(np.array(wanted), abs=0.6)
    assert [it.type_name for it in things] == [
        "StaticBody2D",
        "Area2D",
        "StaticBody2D",
        "Sprite2D",
        "StaticBody2D",
        "TileMap2D",
    ]
    assert edited_scene.stage.draw_list.world_bounds([things[3]])[0, :, :2].tolist() == [[110, 160], [190, 200]]
    edited_scene.document.history.undo()
    assert not edited_scene.document.is_modified and "assets" not in edited_scene.document.file.data


def test_an_endless_json_map_keeps_its_places(edited_scene, tmp_path):
    chunks = [{"x": x, "y": -2, "width": 3, "height": 2, "data": IDS} for x in (-3, 3)]
    layer = {
        "type": "tilelayer",
        "id": 1,
        "name": "Ground",
        "opacity": 1,
        "visible": True,
        "x": 0,
        "y": 0,
        "width": 9,
        "height": 2,
        "chunks": chunks,
    }
    sizes = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "nextlayerid": 2, "nextobjectid": 1}
    header = {
        "type": "map",
        "version": "1.10",
        "tiledversion": "1.10.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
    }
    data = (
        header
        | sizes
        | {"infinite": True, "layers": [layer], "tilesets": [{"firstgid": 1, "source": "art/ground.tsx"}]}
    )
    import_map(edited_scene, write(tmp_path / "maps/wide.tmj", data))
    layout = edited_scene.tree.find("wide/Ground").layout
    assert (layout.corner, layout.values[1].tolist()) == ((-3, -2), [1, 1, 1, 0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"orientation": "isometric"}, "Only orthogonal"),
        ({"layers": '<tileset firstgid="1" source="gone.tsx"/>'}, "needs gone.tsx"),
        ({"layers": "<layer"}, "damaged"),
    ],
)
def test_a_map_that_can_not_be_read_says_why_and_changes_nothing(edited_scene, tmp_path, options, cause):
    with pytest.raises(EditError, match=f"cave.tmx.*{cause}"):
        import_map(edited_scene, tmx(tmp_path, **options))
    assert not edited_scene.document.is_modified
