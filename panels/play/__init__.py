"""The widgets and controllers that run a scene inside the editor: Play and Settle."""
