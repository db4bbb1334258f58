import random

from diorama.editor.operations.names import UniqueNames
from diorama.runtime.export.scene_json.asset_table import unique_name


def test_names_handed_out_together_are_those_chosen_one_at_a_time():
    rng = random.Random(0)
    pool = [stem + number for stem in ("Crate", "B") for number in ("", "0", "1", "2", "9", "10", "08", "099")]
    taken = set(rng.sample(pool, 8))
    names = UniqueNames(taken)
    for wanted in rng.choices(pool, k=400):
        expected = unique_name(wanted, taken)
        assert names.take(wanted) == expected
        taken.add(expected)
