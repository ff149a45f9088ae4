ur record 1
variant: finkel,pieces=2
start: finkel,pieces=2 6,10/7,9 light

1. light 2 6-8*
2. light 3 10-13  # of course
3. dark  2 9-11
4. light 2 8-10
5. dark  2 7-9  # "two\nlines, \"quoted\"  # ü"
6. light 1 10-11x
7. dark  1 0-1
8. light 1 11-12
9. dark  3 9-12x
10. light 3 0-3
11. dark  1 1-2
12. light 2 3-5
13. dark  2 12-14*
14. dark  3 2-5x
15. light 2 0-2
16. dark  3 5-8*
17. dark  1 8-9
18. light 3 2-5
19. dark  2 9-11
20. light 2 5-7
21. dark  3 pass
22. light 0 pass
23. dark  1 11-12
24. light 2 7-9
25. dark  3 12-15
26. light 0 pass
27. dark  3 pass
28. light 3 9-12
29. dark  0 pass
30. light 2 12-14*
31. light 2 13-15
32. dark  3 pass
33. light 3 pass
34. dark  2 pass
35. light 2 pass
36. dark  2 pass
37. light 3 pass
38. dark  1 14-15

result: dark won
