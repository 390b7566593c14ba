"""The service around `triage`: intake, the queue, the worklist and the command line."""
