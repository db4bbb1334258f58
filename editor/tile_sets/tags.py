"""The tags that the tile set editor suggests, each with what makes it act. Such tiles are entered, so are not solid."""

SUGGESTED_TAGS = {
    "ladder": "A CharacterController2D climbs the tiles that are tagged ladder.",
    "spikes": "To make spikes hurt, select the map and choose Physics > Add Area for Tag.",
    "water": "To make bodies float in water, select the map and choose Physics > Add Area for Tag.",
}
