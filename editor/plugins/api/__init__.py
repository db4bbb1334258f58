"""The classes that `diorama.plugins` exports. Their members without an underscore must work in every later release."""
