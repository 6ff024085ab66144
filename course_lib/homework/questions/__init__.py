"""The numbers, right answers and known mistakes of each homework.

Students hold notebooks with these numbers worked by hand. Any change to a released question's
draws, conditions or mistakes may give them other numbers, so add a new question instead,
or a slip to `later_mistakes`. Every other file here is a homework, found by its name.
The arithmetic is exact (see `toolkit`) for the same reason. `workings/` holds the solutions.
"""
