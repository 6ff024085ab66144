"""Lesson 9's panels on a gene expression matrix.

panels      `cell_map` and `project`
charts      the map of the samples
view.html   the tables of both panels

Their arithmetic is in `models/expression_pipeline.py`.
"""
