"""From captions to scores, their intervals, and tests between systems."""
