"""Moves character bodies and slides them along what they hit."""
