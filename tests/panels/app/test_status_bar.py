"""The status bar's messages and hints."""


def test_a_long_message_takes_the_place_of_the_navigation_hint(editor):
    bar, hint = editor.window.statusBar(), editor.window._navigation_hint
    editor.window.session.messages.warned.emit("A short warning.")
    assert hint.isVisible()
    editor.window.session.messages.warned.emit("A long warning. " * 20)
    assert not hint.isVisible()
    bar.clearMessage()
    assert hint.isVisible()
