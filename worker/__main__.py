"""`python -m worker` is `bcc-triage`."""

from worker.cli import main

main(prog_name="bcc-triage")
