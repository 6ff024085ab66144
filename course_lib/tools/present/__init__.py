"""`course present`: a notebook at the projector."""
