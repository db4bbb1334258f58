"""Files that scenes use. Each is loaded once, shared, and freed with the last node that holds it."""
