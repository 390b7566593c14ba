"""What counts as too large. Apart from the decoder, so that intake need not load it."""

MAX_BYTES = 100_000_000
MAX_PIXELS = 120_000_000
