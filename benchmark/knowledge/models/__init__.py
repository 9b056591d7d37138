"""The built-in extractors' networks. `reader` puts them to work; `downloads` alone needs no torch."""
