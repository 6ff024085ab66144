"""A lesson as others get it: saved clean, or as static pages."""
