"""The parts from which pages are built."""
