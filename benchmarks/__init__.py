"""glsprites beside its peers and bare OpenGL. Run `python -m benchmarks --help`."""
