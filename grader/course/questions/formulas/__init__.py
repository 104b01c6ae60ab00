"""Formulas as students type them: reading them, and telling whether two are equal.

Text is parsed into a tree (`parsing`), with the words of a `Vocabulary`. Two trees are equal if
they have the same values (`evaluation`, `equality`) at seeded points (`sample_points`). Nothing is
run as Python. `formula.js` does the same in a browser, from tables that are made here.
"""
