rule_files: [alerts.yml]
tests:
  - name: two servers that report the same money count it once
    interval: 1m
    input_series:
      - { series: 'evenkeel_money_at_risk{instance="a",currency="CNY",risk="owed"}', values: 1680000x40 }
      - { series: 'evenkeel_money_at_risk{instance="b",currency="CNY",risk="owed"}', values: 1680000x40 }
      - { series: 'evenkeel_money_at_risk{instance="a",currency="CNY",risk="unconfirmed"}', values: 900x40 }
    alert_rule_test:
      - { eval_time: 29m, alertname: EvenkeelMoneyAtRisk, exp_alerts: [] }
      - eval_time: 31m
        alertname: EvenkeelMoneyAtRisk
        exp_alerts:
          - exp_labels: { severity: warning, currency: CNY }
            exp_annotations: { summary: 1680900 of the smallest part of CNY is at risk. }

  - name: it is noticed when the metrics stop
    interval: 1m
    input_series:
      - { series: 'evenkeel_workers{instance="a"}', values: 1 1 stale }
    alert_rule_test:
      - { eval_time: 1m, alertname: EvenkeelSilent, exp_alerts: [] }
      - eval_time: 5m
        alertname: EvenkeelSilent
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No Evenkeel process gives metrics. They are all down, or their database is." }
