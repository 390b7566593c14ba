"""What is kept: the database, and the images and bundles beside it."""
