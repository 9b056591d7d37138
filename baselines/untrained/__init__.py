"""Predictors that need no training run, and the controls."""
