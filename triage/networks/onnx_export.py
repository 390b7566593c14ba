"""The network as an ONNX graph for the CPU, with its large matrix products in 8 bits.

The graph holds no weights. It names them, and `triage.inference.onnx_runner` fills them in. So a
bundle keeps one set of weights for both torch and ONNX Runtime.
"""

import logging
import warnings
from collections import OrderedDict
from copy import deepcopy

import onnx
import torch
from torch import Tensor, nn

from triage.networks.lesion_network import LesionNetwork, Logits


class _Int8Linear(nn.Module):
    """Each image sets its own scale, so images must go through one at a time."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        self.weight_int8 = nn.Buffer(torch.zeros_like(linear.weight.T, dtype=torch.int8))
        self.weight_scale = nn.Buffer(torch.ones(linear.out_features))

    def forward(self, features: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (features, self.weight_int8, self.weight_scale, None, self.bias),
            dtype=features.dtype,
            shape=(*features.shape[:-1], len(self.weight_scale)),
            version=1,
        )


def export_graph(network: LesionNetwork, side: int) -> bytes:
    """Its input is one image, (1, 3, side, side) in bytes, and its outputs are `Logits`."""
    network = deepcopy(network).cpu().eval()
    for name, module in list(network.backbone.named_modules()):
        if isinstance(module, nn.Linear):
            network.backbone.set_submodule(name, _Int8Linear(module))
    # Bare names, such as `mean`, would clash with those that the exporter gives to results.
    wrapped = nn.Sequential(OrderedDict(weights=network)).eval()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            wrapped,
            (torch.zeros(1, 3, side, side, dtype=torch.uint8),),
            input_names=["pixels"],
            output_names=[f"logits_{name}" for name in Logits._fields],
            opset_version=20,
            optimize=False,  # it would fold the weights into the graph
            verbose=False,
        )
    assert program
    model, weights = program.model_proto, wrapped.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="weights")
    # The exporter notes where in the source, on this machine, each node came from.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    return bytes(model.SerializeToString())
