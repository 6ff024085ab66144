"""`course new` and `course build`: from a teacher's files to saved lessons and handouts."""
