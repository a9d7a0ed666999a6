"""Chess and Chess960 on bitboards."""
