"""Course sites: their `layouts` say how each writes a gradebook and names a download, and an
`export` takes the marks back, through `cells`, which changes nothing else in the file.
"""
