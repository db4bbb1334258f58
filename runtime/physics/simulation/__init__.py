"""One physics step: dynamic bodies, continuous collision, motors, triggers and shape casts."""
