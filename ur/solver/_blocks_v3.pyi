from ._blocks import Kernel as Kernel
