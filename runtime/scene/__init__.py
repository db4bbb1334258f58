"""The file format: reading, writing and declaring scene JSON."""
