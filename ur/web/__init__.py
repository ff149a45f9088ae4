"""The server and the page behind `ur serve`. Nothing here is public."""
