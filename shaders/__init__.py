"""The GLSL sources, installed as the data package `glsprites.shaders`."""
