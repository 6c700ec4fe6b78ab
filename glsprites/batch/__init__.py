"""From a drawing call to a list of batches, as plain data. Nothing here uses GL."""
