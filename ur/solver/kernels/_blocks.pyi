from ._general import GeneralKernel

BlockKernel = GeneralKernel  # The two have one interface.
