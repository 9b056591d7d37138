"""Subtitles against a screenplay's dialogue: where in the screenplay each moment of the film is."""
