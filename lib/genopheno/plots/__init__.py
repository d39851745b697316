"""One style, and the kinds of plot that the notebooks draw."""
