"""Typed editors for the arguments of a handler, which connections and call tracks share."""
