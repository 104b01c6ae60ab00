"""`grader import`: an nbgrader, otter-grader or pytest assignment, as one of this course's.

Each reader gives an `Imported`. `solution_runs` completes it by running the author's solution,
`writing` turns it into a course's files, and `updating` saves those.
"""
