"""Random changes that leave a lesion what it is: other cameras, marks and surroundings."""
