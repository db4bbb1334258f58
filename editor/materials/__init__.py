"""Making shared materials, putting them on surfaces, and editing them."""
