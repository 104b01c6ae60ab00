"""Grading a class into a results folder, and keeping that folder's files up to date."""
