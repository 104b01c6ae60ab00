"""One module for each kind of value. The package above says how to add one."""
