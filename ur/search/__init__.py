"""Choosing moves by expectiminimax: the public functions, the searcher that runs a search, and the tree walk."""
