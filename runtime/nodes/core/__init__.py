"""The base classes of all nodes, with their prop and handler declarations, asset references and errors."""
