"""Character names: the share of the references' names that captions have, and F1, which also counts wrong ones."""
