"""The commands that configure the learning, and that show what has been learned."""
