"""What the movement behaviours do when `findPath` is on. Only a scene that uses it imports these modules."""
