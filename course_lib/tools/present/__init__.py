"""`course present`: a notebook at the projector.

projector   the server: Voilà, with the template in `jupyter/`
deck        what makes a notebook a slide deck; the site uses it too
slides/     the deck's scripts and its stylesheet
"""
