"""The tables that scans and analyses fill: files, folders, tags and features."""
