"""What runs beside student code, and the plain-data format in which it answers."""
