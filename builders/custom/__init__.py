"""A dataset from the user's own table of ids and captions."""
