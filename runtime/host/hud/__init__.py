"""The HUD as Qt widgets over a view. They show the state of its nodes, and put clicks in the game's input queue."""
