"""What the page asks and is told, as plain synchronous functions. Nothing here is public."""
