"""The scene tree's filter."""


def shown_names(editor):
    tree, names = editor.window.tree, []
    index = tree.tree_model.index(0, 0)
    while index.isValid():
        names, index = [*names, index.data()], tree.indexBelow(index)
    return names


def test_the_filter_narrows_the_tree_and_leaves_its_folding_alone(editor):
    before = shown_names(editor)
    for text, wanted in (
        ("vis", ["Player", "Skin", "Visor"]),
        ("t:light", ["Sun"]),
        ("g:player", ["Player"]),
        ("zz", []),
    ):
        editor.press("Ctrl+F")
        editor.type(text)
        assert shown_names(editor) == ["Level", *wanted]
    editor.press("Esc")
    assert shown_names(editor) == before
    editor.press("Ctrl+F")
    editor.type("t:mesh\r")
    assert [it.name for it in editor.edited_scene.selection.nodes] == ["Mesh", "Skin", "Visor"]
