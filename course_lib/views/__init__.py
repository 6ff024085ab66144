"""A result in, HTML out."""
