"""The stone game."""
