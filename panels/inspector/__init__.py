"""The inspector, built from field declarations."""
