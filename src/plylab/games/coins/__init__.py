"""The ring of coins."""
