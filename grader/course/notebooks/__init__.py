"""An assignment's own notebook or module, and tests that are written as ordinary Python."""
