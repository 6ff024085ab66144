"""Reads a user's predictions, expression matrices and other tables."""
