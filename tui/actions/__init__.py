"""What the keys do. Most actions take the selected tracks or group, and work on any page."""
