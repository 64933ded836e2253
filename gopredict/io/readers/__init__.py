"""Users' files in, plain tables out. The only code that parses text."""
