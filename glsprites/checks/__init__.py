"""Checks of arguments, which every layer uses. Each returns its value in a normal form."""
