"""`course export`: the lessons as web pages."""
