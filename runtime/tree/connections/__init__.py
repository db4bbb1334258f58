"""Signals: the connections that a scene declares, and the manager that wires and delivers them."""
