"""What the editor knows about connections: help for signals and handlers, likely choices, and summaries."""
