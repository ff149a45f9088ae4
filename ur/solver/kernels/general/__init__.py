"""The general kernel: any path, one position at a time."""
