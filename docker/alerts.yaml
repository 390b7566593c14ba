# Example Prometheus rules. docs/operations.md says what to do about each.
groups:
  - name: bcc-triage
    rules:
      - alert: TriageDown
        expr: absent(triage_live_workers)
        for: 2m
        labels: { severity: page }
        annotations: { summary: The web service or its database does not answer. }
      - alert: TriageNoWorker
        expr: triage_live_workers == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: No worker is alive. }
      - alert: TriageJobsUnserved
        expr: triage_unserved_jobs > 0 and triage_live_workers > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: Jobs wait for a model that no worker can run. }
      - alert: TriageReferralWaiting
        expr: triage_oldest_waiting_seconds > 600
        labels: { severity: page }
        annotations: { summary: A referral has waited ten minutes to be assessed. }
      - alert: TriageJobsRetried
        expr: triage_retried_jobs > 0
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: Jobs keep meeting a fault. }
      - alert: TriageManyFailures
        expr: sum(triage_failed_cases) > 10 and sum(triage_failed_cases) > 0.1 * sum(triage_open_cases)
        for: 1h
        labels: { severity: ticket }
        annotations: { summary: Over a tenth of the list could not be assessed. }
      - alert: TriageNightlyMissed
        expr: time() - triage_last_nightly_timestamp_seconds > 26 * 3600
        labels: { severity: ticket }
        annotations: { summary: The nightly run has not gone through. }
      - alert: TriageNightlyNeverRan
        expr: absent(triage_last_nightly_timestamp_seconds)
        for: 26h
        labels: { severity: ticket }
        annotations: { summary: No nightly run has ever gone through. }
      - alert: TriageUrgentOverdue
        expr: triage_overdue_cases{priority="urgent"} > 0
        for: 1h
        labels: { severity: clinic }
        annotations: { summary: An urgent case is past its time. }
      - alert: TriageSecondLook
        expr: triage_second_looks > 0
        for: 1d
        labels: { severity: clinic }
        annotations: { summary: A closed case has needed a second look for a day. }
