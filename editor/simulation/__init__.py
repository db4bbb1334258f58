"""Physics simulations that run while editing: Settle, and the jump arcs of Reach."""
