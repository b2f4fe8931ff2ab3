"""The tables of what the user gave, which cannot be rebuilt: lessons, plays and filings."""
