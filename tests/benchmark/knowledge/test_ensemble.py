import torch
from ctxcap.benchmark.knowledge.models.ensemble import Ensemble


class Fixed:
    def __init__(self, *logits):
        self.logits = torch.tensor(logits)[:, None, None]
        self.asked = []

    def triggers(self, rows):
        self.asked += rows.tolist()
        return self.logits[rows]


def test_triggers_are_averaged_unless_bert_rules_them_out():
    bert = Fixed(1.0, 1.0, -1.0, -1.0, -3.0)
    deberta = Fixed(-0.5, -2.0, 2.0, 0.5, 9.0)
    found = Ensemble(deberta, bert).triggers(torch.arange(5)).flatten() > 0
    assert found.tolist() == [True, False, True, False, False]
    assert deberta.asked == [0, 1, 2, 3]
