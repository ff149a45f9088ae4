"""What the commands and the terminal game both print: rankings, progress bars and solves. Nothing here is public."""
