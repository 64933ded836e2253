"""Figures, made from the tables that the stages give."""
