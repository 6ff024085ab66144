"""The Python that runs in a page, in Pyodide. It needs only the standard library and Jinja.

requests      answers what scripts/python.js asks
work_it_out   all the working for a student's own numbers
pasted        reads a table that was typed, or pasted from a spreadsheet
"""
