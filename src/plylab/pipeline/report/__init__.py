"""Figures and the markdown report. Reads result tables and computes no game result."""
