"""`Sheet` and `Font`: public classes that wrap the model and add loading and saving."""
