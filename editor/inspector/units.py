"""Units of length, and formatting lengths for the user."""

UNITS = {3: "m", 2: "px"}
DECIMALS = {3: 2, 2: 0}


def format_length(length: float, dimension: int, finer: bool = False) -> str:
    """Formats a length to the nearest centimetre or pixel, or with `finer` to a tenth of that."""
    decimals = DECIMALS[dimension] + 1 if finer else DECIMALS[dimension]
    return f"{length:.{decimals}f} {UNITS[dimension]}"
