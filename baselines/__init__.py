"""Dataset folders to predictions."""
