"""The pages that fill the screen between its bars, each in a module. `tabs` gives them keys."""
