"""The built-in behaviours, in one folder for each category, and the base class that scripts extend."""
