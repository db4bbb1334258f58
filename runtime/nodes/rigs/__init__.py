"""What plays a model's clips, and works with its bones."""
