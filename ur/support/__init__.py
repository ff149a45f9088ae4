"""What every layer needs and the game does not define: checks of arguments, files, text, memory and processors."""
