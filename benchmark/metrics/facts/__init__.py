"""`fact_score`: how much of a reference a caption says, and how much of the caption the reference supports."""
