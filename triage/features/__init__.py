"""Ordinary photographs, measured as in Chang et al. 2013, PLoS ONE 8(11):e76212."""
