import pytest
import torch

from triage.inference import device_choice


@pytest.mark.parametrize(("cuda", "cause"), [(None, "has no CUDA"), ("13.0", "driver for CUDA 13")])
def test_a_gpu_that_torch_cannot_use_is_reported(monkeypatch, caplog, cuda, cause):
    monkeypatch.setattr(device_choice, "_has_nvidia_driver", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", cuda)
    assert not device_choice.uses_gpu("auto")
    (warning,) = caplog.records
    assert cause in warning.cause
