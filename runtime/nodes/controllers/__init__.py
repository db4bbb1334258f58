"""Nodes that move their parent: character controllers, vehicles and Respawn."""
