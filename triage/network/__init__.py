"""The one network, and the runtimes that run it on a CPU or a GPU."""
