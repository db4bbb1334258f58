"""Loading of the files that scenes use: models, images and sounds."""
