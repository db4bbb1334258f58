"""A behaviour and node types that use every declaration and hook."""

import diorama


class Everything(diorama.Behavior):
    """Has a prop of each kind."""

    is_lit = diorama.Flag(True, "A flag.", group="Look")
    top_speed = diorama.Number(2.5, "A number.", unit="m/s", minimum=0, maximum=9, step=0.1)
    weight = diorama.Number(default=1.0, help="A number above 0.", positive=True, when=lambda it: it.is_lit)
    count = diorama.Integer(3, "A whole number.", minimum=1)
    corner = diorama.Vector((1.0, 2.0), "A vector.")
    motto = diorama.Text("hello", "Text.")
    mood = diorama.Choice("calm", ["calm", "wild"], "A choice.")
    paint = diorama.Color("#ff8800", "A colour.")
    reach = diorama.Length(2.0, "A length.")
    pace = diorama.Length(3.0, "A speed.", per="/s")
    friend = diorama.NodePath("..", "A node.")
    stamp = diorama.TemplatePath("", "A template.")
    button = diorama.ActionName("jump", "An action.")

    signals = ("poked",)
    readable = ("pokes",)
    saved = ("pokes",)

    pokes = 0
    was_restored = False

    def ready(self, game):
        self.calls = ["ready"]

    def fixed_update(self, game):
        self.calls.append("fixed_update")

    def update(self, game):
        self.calls.append("update")

    def restored(self, game):
        self.was_restored = True

    @diorama.handler("poke", diorama.Argument("who"), diorama.Number(1.0, "how often"), optional=1)
    def poke(self, who, times=1):
        self.pokes += times
        self.emit("poked", who, times)


class Beacon3D(diorama.Node3D):
    """A node type of the project's own."""

    glow = diorama.Number(1.0, "How bright.")
    signals = ("flashed",)

    def fixed_update(self, game):
        self.glow += 1

    @diorama.handler("flash")
    def flash(self):
        self.emit("flashed", self.glow)


class Beacon2D(diorama.Node2D):
    """A node type of the project's own."""

    glow = diorama.Number(1.0, "How bright.")
    signals = ("flashed",)

    def fixed_update(self, game):
        self.glow += 1

    @diorama.handler("flash")
    def flash(self):
        self.emit("flashed", self.glow)


class Compass3D(diorama.Node3D):
    """Uses, for its own ends, names that the release left free and a later one is likely to want."""

    world_position = diorama.Text("north", "Where in the story's world it is.")
    world_rotation = 7

    def look_at(self):
        return "its own"


class Compass2D(diorama.Node2D):
    """Uses, for its own ends, names that the release left free and a later one is likely to want."""

    world_position = diorama.Text("north", "Where in the story's world it is.")
    world_rotation = 7

    def look_at(self):
        return "its own"
