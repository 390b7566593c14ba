import math

import torch

from triage.networks.lesion_network import LesionNetwork


def test_every_logit_rests_on_its_own_map_and_nothing_else():
    torch.manual_seed(0)
    network = LesionNetwork("test_resnet").eval()
    for parameter in network.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    logits = network(torch.randint(256, (3, 3, 64, 64)))

    for logit, maps in ((logits.patterns, logits.pattern_maps), (logits.signs, logits.sign_maps)):
        cells = maps.flatten(2)
        torch.testing.assert_close(logit, cells.logsumexp(2) - math.log(cells.shape[2]))
    constant = network.diagnoses(network.summary.bias)
    summed = logits.diagnosis_maps.sum((2, 3)) + constant
    torch.testing.assert_close(logits.diagnoses, summed, atol=1e-4, rtol=0)
