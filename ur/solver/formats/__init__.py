"""Table files: ours, and RoyalUr's."""
