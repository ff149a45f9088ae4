"""What every layer needs and the game does not define: checks, files, text, progress, memory and processors."""
