"""The players: a name, its options and limits, and how each is made."""
