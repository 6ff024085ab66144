"""The models that the lessons evaluate, and the ways of resampling data to do it."""
