"""Seeded levels with known answers, which examine Explore. They use nothing of Explore's own model of a level.

`level.generate` makes one, and `python -m tests.support.generated_levels` explores many and scores the findings.
"""
