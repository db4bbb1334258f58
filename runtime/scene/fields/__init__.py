"""Property declarations. Validation, the JSON Schema and the inspector all come from these."""
