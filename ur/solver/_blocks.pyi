from ._general import Kernel as Kernel  # The two kernels have one interface.
