"""The glfw window, with its input and its cursors."""
