"""Games between two pages: the lobby, its rooms, and their store on disk."""
