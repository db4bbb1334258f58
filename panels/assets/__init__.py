"""The asset dock."""
