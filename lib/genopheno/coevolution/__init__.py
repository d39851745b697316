"""Two populations that are each other's fitness: the loop, its games, and what a solution is."""
