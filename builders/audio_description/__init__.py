"""The three public test sets of audio description, with the cast as a context."""
