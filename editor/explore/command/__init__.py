"""`diorama explore`: runs a search on a scene file, keeps its tapes in a folder, and reports it as JSON or text."""
