"""Plans jumps, steers them, and tries them on a quick model of the player. Points are in ground coordinates."""
