"""What the user sees of Explore: its dock, and its markers and legend in the viewport."""
