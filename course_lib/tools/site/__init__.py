"""`course export`: the lessons as a web site.

export         the whole job: run, render and publish
cells          one cell as HTML; typesetting turns its formulas into MathML
pages          one notebook as a page, with its links rewritten
extra_pages    the slides, the formula sheet, "Work it out" and search
downloads      the shipped homework
assets         the styles and scripts of a live page, from scripts/
python_files   the library and Pyodide, packed for the page's Python
site_folder    puts a site in place of the earlier one, whole or not at all
recording/     runs the notebooks, and records their panels
in_browser/    the Python that runs in the page
"""
