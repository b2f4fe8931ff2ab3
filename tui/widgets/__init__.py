"""The widgets from which the pages and the main screen are built."""
