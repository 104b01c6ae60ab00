"""Running student code: reading an upload, loading it, calling it and confining it."""
