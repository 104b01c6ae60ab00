"""From results to grades: people, deadlines, marks, regrades and statistics."""
