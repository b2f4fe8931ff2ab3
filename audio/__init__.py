"""Reading one audio file: its tags, sound hash, features, and estimates such as the tempo."""
