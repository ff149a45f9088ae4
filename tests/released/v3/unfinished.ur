ur record 1
variant: blitz,pieces=4
start: blitz,pieces=4 2,8+1/5 dark

1. dark  2 0-2
2. light 3 8-11  # of course
3. dark  2 2-4*
4. dark  2 4-6
5. light 2 2-4*  # "two\nlines, \"quoted\"  # ü"
6. light 1 0-1
7. dark  1  # thinking
