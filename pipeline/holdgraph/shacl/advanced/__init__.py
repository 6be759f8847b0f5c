"""Runs SHACL Advanced Features: rules, node expressions and functions. Imported only for shapes that use them."""
