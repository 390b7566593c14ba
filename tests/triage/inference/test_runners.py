import os

import numpy as np
import pytest
import torch

from tests.builders import jpeg
from triage.errors import DeviceError
from triage.inference.torch_runner import TorchRunner, load_network
from triage.networks.devices import choose_device
from triage.networks.lesion_network import LesionNetwork


def test_eight_bits_agree_with_float32_and_report_to_nobody(assessor):
    pixels = [assessor.prepare(jpeg(kind)).original.whole.pixels for kind in ("mole", "bcc")]
    exact = TorchRunner(load_network(assessor.bundle, torch.device("cpu")), float32=True)
    for fast, slow in zip(assessor.run(pixels), exact(pixels), strict=True):
        assert np.abs(fast.diagnoses - slow.diagnoses).mean() < 0.2
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_gpu_that_runs_out_of_memory_halves_its_batch():
    network, sizes = LesionNetwork("test_resnet").eval(), []

    def room_for_three(module, inputs):
        sizes.append(len(inputs[0]))
        if sizes[-1] > 3:
            raise torch.OutOfMemoryError

    network.register_forward_pre_hook(room_for_three)
    (run := TorchRunner(network)).images_at_once = 8
    assert len(run([np.zeros((32, 32, 3), np.uint8)] * 5)) == 5
    assert sizes == [8, 4, 2, 2, 2]


def test_in_torchs_batches_a_result_does_not_depend_on_its_batch_mates(assessor):
    run = TorchRunner(load_network(assessor.bundle, choose_device()))
    run.images_at_once = 4
    *others, pixels = np.random.default_rng(0).integers(256, size=(7, 64, 64, 3), dtype=np.uint8)
    alone, together = run([pixels])[0], run([*others, pixels])[-1]
    for name, value in vars(alone).items():
        np.testing.assert_allclose(value, getattr(together, name), atol=1e-5)


def test_a_gpu_that_is_not_there_is_an_error():
    with pytest.raises(DeviceError):
        choose_device(f"cuda:{torch.cuda.device_count()}")
