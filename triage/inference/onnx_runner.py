"""Running a bundle's graph on the CPU, an image to a core. It needs no torch."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from triage.arrays import Pixels
from triage.bundle import GRAPH, current_name
from triage.cores import CORES
from triage.errors import BundleError
from triage.inference.logits import ImageLogits

_LARGEST_INT = 127
_ONE_PRODUCT = """
    <ir_version: 10, opset_import: ["": 20]>
    product (uint8[16, 16] a, int8[16, 16] b) => (int32[16, 16] c) { c = MatMulInteger(a, b) }
"""


class OnnxRunner:
    """A `Runner`. Callers in several threads are served in turn."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]], side: int) -> None:
        # Unless this is set before it starts, it reports its use to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        graph = tensors[GRAPH].tobytes()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        if _overflows():
            options.add_session_config_entry("session.x64quantprecision", "1")
        # The session reads these where they lie, so they must outlive it.
        self._weights = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
            for name, value in _weights_for(onnx.load_from_string(graph), tensors)
        }
        options.add_external_initializers([*self._weights], [*self._weights.values()])
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        if self._session.get_inputs()[0].shape[-1] != side:
            raise BundleError("the model's graph was made for another input size")
        outputs = self._session.get_outputs()
        self._names = [current_name(output.name.removeprefix("logits_")) for output in outputs]
        self._pool = ThreadPoolExecutor(CORES, "network")

    def __str__(self) -> str:
        return f"ONNX Runtime on {CORES} CPU cores"

    def __call__(self, images: Sequence[Pixels]) -> list[ImageLogits]:
        return list(self._pool.map(self._run, images))

    def _run(self, pixels: Pixels) -> ImageLogits:
        planes = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None])
        rows = (output[0] for output in self._session.run(None, {"pixels": planes}))
        return ImageLogits(**dict(zip(self._names, rows, strict=True)))


def _overflows() -> bool:
    """Without VNNI, x86's fastest kernel adds pairs of products in 16 bits. The cure is slower."""
    import onnxruntime

    model = onnx.parser.parse_model(_ONE_PRODUCT).SerializeToString()
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    factors = {"a": np.full((16, 16), 255, np.uint8), "b": np.full((16, 16), 127, np.int8)}
    return bool((session.run(None, factors)[0] != 16 * 255 * 127).any())


def _weights_for(
    model: onnx.ModelProto, tensors: Mapping[str, NDArray[Any]]
) -> Iterator[tuple[str, NDArray[Any]]]:
    for tensor in model.graph.initializer:
        if tensor.data_location != onnx.TensorProto.EXTERNAL or tensor.name.endswith("_scale"):
            continue
        stored = tensors[tensor.name.removeprefix("weights.").removesuffix("_int8")]
        if not tensor.name.endswith("_int8"):
            yield tensor.name, stored.astype(onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))
            continue
        weight = stored.astype(np.float32)
        scale = np.abs(weight).max(1).clip(1e-12) / _LARGEST_INT
        yield tensor.name, np.rint(weight / scale[:, None]).astype(np.int8).T
        yield tensor.name.removesuffix("_int8") + "_scale", scale
