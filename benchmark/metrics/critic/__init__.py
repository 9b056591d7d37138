"""CRITIC (Han et al. 2024): whether a caption refers to the reference's characters, by name or by pronoun."""
