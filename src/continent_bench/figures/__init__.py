"""Figures, tables and the report, drawn from a results folder alone."""
