"""The tables that the engine derives from the others: views, groups and suggestions."""
