"""Who a name or a pronoun stands for, for fact_score and the name metrics. It needs no model.

A change to its rules or tables needs a new version of those metrics.
"""
