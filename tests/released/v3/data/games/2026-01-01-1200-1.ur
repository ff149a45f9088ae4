ur record 1
variant: quick
Light: Easy
Dark: Ann
Opponent: easy
Side: dark
Dice: auto

1. light 2 0-2
2. dark  1 0-1
3. light 4 0-4*
4. light 1 2-3
5. dark  2 0-2
6. light 1 0-1
7. dark  1
