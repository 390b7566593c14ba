"""The torch modules: our network, and those of Serrano et al. 2022."""
