"""Changing how a library is organised: lessons, roles, views, suggestions and filing."""
