import random

import pytest

from diorama.runtime.tree.siblings import SiblingSearch


def test_it_finds_the_very_object_among_equal_ones_in_any_order():
    rng, search = random.Random(0), SiblingSearch()
    siblings = [{} for _ in range(300)]
    with pytest.raises(ValueError):
        search.index(siblings, {})
    while siblings:
        index = rng.randrange(len(siblings))
        assert search.index(siblings, siblings[index]) == index
        del siblings[index]
