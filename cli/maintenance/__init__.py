"""The commands that maintain the installation and the library."""
