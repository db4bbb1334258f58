"""Adding what plug-ins register to the window, and the dialog that lists them."""
