"""The predictor seam: what a predictor declares, and running one over a split."""
