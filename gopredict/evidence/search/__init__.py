"""Searches for similar proteins. The engines are other people's; this runs them and keeps their results."""
