"""The built-in checks. Every Check class in this folder that sets an `id` is found without being listed."""
