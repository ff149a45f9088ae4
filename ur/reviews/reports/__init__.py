"""A review as plain data, as a table and as a page."""
