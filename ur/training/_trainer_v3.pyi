from ._trainer import BATCH as BATCH
from ._trainer import Trainer as Trainer
