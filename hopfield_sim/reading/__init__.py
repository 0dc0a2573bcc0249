"""From files to patterns and cues: find them, read them, arrange them, then code them."""
