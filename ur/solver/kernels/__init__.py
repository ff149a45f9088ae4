"""The value iteration itself: layers, the two kernels that sweep them, and the threads that share the work."""
