"""The image store: images and model bundles, in a folder or a bucket."""
