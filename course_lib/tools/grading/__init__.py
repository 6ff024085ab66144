"""Grading a class: from the files that were handed in to the marks and pages that go back.

Running the notebooks
- `submissions` reads a folder or a zip, and `resuming` leaves out what has been graded already.
- `batch` shares the notebooks among workers. `marking` runs one through `nbval_run`, with `probe`
  in its kernel, and makes a `Result` (`results`) from the probe's `journal`.
- `published` recognises the course's own solution in a notebook, and `misplaced` finds a written
  answer that was typed outside its variable.

Keeping what was found
- `record` is all that is known about a gradebook. `entries` puts results into it, with each
  question's `wording`.
- `marks_file` reads a person's marks, and `decisions` checks them and adds them to the record.
  `gradebook_file` reads those that were typed into the gradebook itself.

Writing
- `rows` works out, from the record, whose each file is and what it has earned.
- `gradebook` and `pages` show the rows. `writing` makes them all, and `outputs` saves them.
"""
