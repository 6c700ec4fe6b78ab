"""Everything that talks to OpenGL, and the only user of moderngl."""
