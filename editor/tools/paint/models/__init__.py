"""The brushes that paint models: onto the cells of a grid map, or scattered over surfaces."""
