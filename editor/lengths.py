"""Lengths as they are said to the user."""

UNITS = {3: "m", 2: "px"}
DECIMALS = {3: 2, 2: 0}


def say_length(length: float, dimension: int, finer: bool = False) -> str:
    """To a centimetre or a pixel, or else to a tenth of that."""
    return f"{length:.{DECIMALS[dimension] + finer}f} {UNITS[dimension]}"
