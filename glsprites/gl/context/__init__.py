"""OpenGL contexts: opening them, making them current, and guarding a host's state."""
