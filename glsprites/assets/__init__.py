"""`Sheet` and `Font`: the model as users hold it, with the methods that load and save it."""
