"""Questions whose numbers are drawn for each student: asking, marking and exporting them."""
