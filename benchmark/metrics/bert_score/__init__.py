"""BERTScore (Zhang et al. 2020), and Recall@k/N (Han et al. 2023), which ranks references by it."""
