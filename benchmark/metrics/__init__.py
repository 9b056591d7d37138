"""The metrics. `base` says what one declares, and `registry` finds one by its name."""
