"""The `glsprites` command."""
