"""What fills the browser between its bars, a module a page."""
