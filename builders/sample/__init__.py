"""The demo's sample. Its films and their characters are fiction, written for ctxcap."""
