"""The networks of Serrano et al. 2022, and the experiment that compares them."""
