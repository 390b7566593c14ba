"""B: our network in torch under LitServe. python -m benchmarks.model_server PORT BATCH WORKERS

It decodes as we do, at reduced scale. It answers with probabilities, and stores nothing.
"""

import os
import sys

import litserve
import numpy as np
import torch
from starlette.formparsers import MultiPartParser

from triage.bundle import read_bundle
from triage.cores import CORES
from triage.images.decoding import decode
from triage.inference.torch_runner import load_network, rows_of


class Api(litserve.LitAPI):
    def setup(self, device):
        torch.set_num_threads(max(1, CORES // int(sys.argv[3])))
        bundle = read_bundle()
        self.side = bundle.description.side
        self.network = load_network(bundle, torch.device(device))

    def decode_request(self, request):
        return decode(request["image"].file.read(), self.side).pixels

    def batch(self, inputs):
        return inputs

    @torch.inference_mode()
    def predict(self, images):
        batch = torch.from_numpy(np.stack(images if isinstance(images, list) else [images]))
        batch = batch.to(self.network.mean.device).permute(0, 3, 1, 2)
        with torch.autocast("cuda", enabled=batch.is_cuda):
            return rows_of(self.network(batch))

    def encode_response(self, output):
        logits = output[0] if isinstance(output, list) else output
        return {"diagnoses": logits.diagnoses.tolist(), "patterns": logits.patterns.tolist()}


if __name__ == "__main__":
    port, batch, workers = map(int, sys.argv[1:])
    os.environ["THP_MEM_ALLOC_ENABLE"] = "1"
    # A file that was spooled to disk could not be handed to a worker process.
    MultiPartParser.spool_max_size = 10**8
    server = litserve.LitServer(
        Api(max_batch_size=batch, batch_timeout=0.01 if batch > 1 else 0),
        accelerator="cuda" if torch.cuda.is_available() else "cpu",
        devices=1,
        workers_per_device=workers,
        timeout=False,
    )
    server.run("127.0.0.1", port, num_api_servers=1, log_level="error", generate_client_file=False)
