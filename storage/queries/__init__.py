"""Queries across tables, for front ends and for the learner. Nothing is written."""
