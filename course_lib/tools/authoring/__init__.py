"""From a teacher's files to saved lessons, handouts and printed quizzes.

example/       the homework that `course new` copies
building       finds a folder's homework, and builds each handout
trial          runs a solution for many IDs before anything is handed out
handouts       makes the blank notebook from the solution
marking_notes  takes the marking notes out of an open handout
saving         runs a lesson, and saves it with its outputs
stale_figures  finds the text that quotes an output which has changed
paper          a quiz and its key, for printing
"""
