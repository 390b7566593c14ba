"""`bcc-triage`, with a network that runs once for each picture and then repeats its answer.

What is left is all that a GPU would not take over.
"""

from triage import assessor
from triage.inference.runner import load_runner
from worker.cli import main


def load_replayer(bundle, device):
    run = load_runner(bundle, device)
    answers = {}

    def answer(pixels):
        key = pixels[::16, ::16].tobytes()
        if key not in answers:
            (answers[key],) = run([pixels])
        return answers[key]

    return lambda images: list(map(answer, images))


if __name__ == "__main__":
    assessor.load_runner = load_replayer
    main()
