"""A leaderboard as a static page, and as tables to download."""
