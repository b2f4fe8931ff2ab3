"""Looking at a library: searches, hierarchies, similar tracks and what has been learned."""
