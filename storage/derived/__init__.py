"""The tables that the engine keeps current: views, their groups, listings and suggestions."""
