"""Creating a project's scripts, and trusting them and its plug-ins."""
