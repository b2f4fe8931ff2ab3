"""What can be done to the tracks under the cursor, on any page."""
