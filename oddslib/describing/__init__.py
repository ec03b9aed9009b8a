"""Reading a result by its declared shape, and putting its names and numbers into words."""
