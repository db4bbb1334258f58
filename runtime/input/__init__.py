"""Game input without Qt: events, actions, bindings, touch controls and tapes."""
