"""The server and the page behind `ur serve`, and the check behind `ur verify`. Nothing here is public."""
