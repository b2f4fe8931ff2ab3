"""A file in, facts out: decoding, tags, identity, and a module for each feature family."""
