"""The executor, and all else that runs in the same process as the code under test."""
