"""Results as people see them: figures, tables for text and notebooks, and plots. Nothing here is public."""
