"""glsprites, by each of its ways to draw.

The release's workers run these same classes, so they use public names only. `guard` is the
exception. The release runs none of `guard`, `flash` and `shapes`.
"""
