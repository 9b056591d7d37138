"""All that reaches other machines for raw sources: polite downloads, and YouTube."""
