"""Perceptual colour spaces, the palette, and texture from co-occurrence."""
