"""Running a bundle's network: ONNX Runtime on a CPU, and torch on a GPU."""
