"""Class lists, and the files of Canvas, Moodle, Blackboard and Brightspace.

- `layouts`: how each site writes its gradebook, and which columns its import needs.
- `downloads`: what a downloaded file's name says about its sender and its time.
- `roster`: the students of a class, and whose each file is.
- `roster_file`: reads a roster from a class list or a site's export.
- `import_file`: decides which marks go back to the site.
- `cells`: copies rows and columns of an export, in its own encoding and quoting.

Nothing here knows how a notebook is marked.
"""
