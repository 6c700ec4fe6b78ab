"""The parts of the viewer that the `view` command opens."""
