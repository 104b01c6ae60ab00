"""`grader import`: an nbgrader, otter-grader or pytest assignment, as one of this course's.

Each reader gives an `Imported`. `trying` runs the solution to complete it, and `writing` saves it.
"""
