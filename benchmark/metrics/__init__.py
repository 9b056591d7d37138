"""The metrics, by name."""

from .bleu import BLEU_4
from .cider import CIDER
from .knowledge import ENTITY_F1, EVENT_F1
from .meteor import METEOR
from .names import NAME_F1, NAME_RECOVERY
from .rouge import ROUGE_L

METRICS = {
    metric.name: metric for metric in (METEOR, ROUGE_L, CIDER, BLEU_4, ENTITY_F1, EVENT_F1, NAME_RECOVERY, NAME_F1)
}
