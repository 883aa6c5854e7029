# Every process reports the whole database, so the rules take the highest figure and never a sum.
groups:
  - name: evenkeel
    rules:
      - alert: EvenkeelSilent
        expr: absent(evenkeel_workers)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Evenkeel process gives metrics. They are all down, or their database is.

      - alert: EvenkeelNoWorker
        expr: max(evenkeel_workers) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is alive, so no order is moving.

      - alert: EvenkeelRequestsFailing
        expr: |
          sum(rate(evenkeel_request_duration_seconds_count{status=~"5.."}[5m]))
            / sum(rate(evenkeel_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the API's requests fail."

      - alert: EvenkeelNeedsAPerson
        expr: max by (kind) (evenkeel_open_records{state="blocked"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Automation has given up on {{ $value }} records of the kind {{ $labels.kind }}."

      - alert: EvenkeelStuckForLong
        expr: max(evenkeel_oldest_stuck_age_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: "A record has made no progress for {{ $value | humanizeDuration }}."

      - alert: EvenkeelMoneyAtRisk
        expr: sum by (currency) (max by (currency, risk) (evenkeel_money_at_risk)) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | printf \"%.0f\" }} of the smallest part of {{ $labels.currency }} is at risk."

      - alert: EvenkeelBacklog
        expr: max(evenkeel_outbox_backlog) >= 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | printf \"%.0f\" }} messages wait in the outbox."

      - alert: EvenkeelSourceFailing
        expr: min by (source) (evenkeel_source_up) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The figures of the source {{ $labels.source }} are missing or out of date."
