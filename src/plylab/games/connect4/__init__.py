"""Connect Four, on any board that fits a 64-bit word."""
