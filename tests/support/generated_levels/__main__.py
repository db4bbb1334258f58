"""Explores generated levels, and prints each miss and the totals. The exit status is 1 if there is a miss."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.generated_levels.scoring import Score, score_levels


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.support.generated_levels", description=__doc__)
    parser.add_argument("dimension", type=int, choices=[2, 3])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many levels")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a folder to keep the scenes and tapes in")
    options = parser.parse_args()
    seeds, total = range(options.first, options.first + options.count), Score()
    with TemporaryDirectory() as scratch:
        for score in score_levels(options.dimension, seeds, (options.keep or Path(scratch)).resolve()):
            total += score
            for miss in score.misses:
                print(miss, flush=True)
    print(total)
    return int(bool(total.misses))


if __name__ == "__main__":
    sys.exit(main())
