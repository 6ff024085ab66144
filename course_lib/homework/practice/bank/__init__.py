"""What only practice asks. Unlike homework, these numbers may change from release to release.

binary, classes, validation, pairs, later   questions of about two minutes, by lesson
statements                                  true or false
functions                                   the functions to write
"""
