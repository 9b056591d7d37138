"""Predictions to a ranked table and a site."""
