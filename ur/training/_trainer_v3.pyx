"""The x86-64-v3 build of the trainer."""

include "_trainer.pyx"
