"""From each assignment's grade to a term's total. Results folders and the server feed it."""
