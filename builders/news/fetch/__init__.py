"""Downloading News Video's videos, and articles on their stories."""
