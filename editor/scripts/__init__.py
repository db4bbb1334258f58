"""Creating a project's scripts, and trusting them."""
