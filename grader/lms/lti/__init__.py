"""The tool's side of LTI 1.3 Advantage, with no web framework and no storage of its own."""
