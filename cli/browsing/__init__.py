"""The commands that show the library's tracks and views."""
