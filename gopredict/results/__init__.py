"""Scores for people and other tools: ranked tables, queries, explanations, the report and plots."""
