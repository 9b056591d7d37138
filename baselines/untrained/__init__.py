"""Predictors that need no training, and the controls."""
