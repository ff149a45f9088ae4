"""The x86-64-v3 build of the search by rows."""

include "_rows.pyx"
