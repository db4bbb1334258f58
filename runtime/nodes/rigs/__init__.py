"""What moves a model's bones, and what rides on them."""
