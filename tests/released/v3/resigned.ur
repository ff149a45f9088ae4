ur record 1
variant: masters
Event: "Friday  night"
Round: 3
Light: Zoë
Dark: Bo: the 2nd

1. light 1 0-1
2. dark  3 0-3  # of course
3. light 1 1-2
4. dark  2 0-2
5. light 2 2-4*  # "two\nlines, \"quoted\"  # ü"
6. light 1 0-1
7. dark  1 0-1
8. light 1 1-2

result: dark resigned  # late
