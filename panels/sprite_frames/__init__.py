"""The dialog in which an AnimatedSprite2D's animations are made."""
