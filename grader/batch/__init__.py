"""Grading a class into a results folder, and the policy that turns raw scores into grades."""
