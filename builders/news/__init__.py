"""News Video: from the list of addresses to a dataset with articles and knowledge."""
