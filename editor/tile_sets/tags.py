"""The tags that the tile set editor suggests, each with what makes it act. Such tiles are entered, so are not solid."""

SUGGESTED_TAGS = {
    "ladder": "Ladder: a CharacterController2D climbs it, with no set-up.",
    "spikes": "Spikes: give the map an area for the tag, with DamageOnContact.",
    "water": "Water: give the map an area for the tag, with Buoyancy.",
}
