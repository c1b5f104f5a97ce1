groups:
  - name: steadfetch
    rules:
      - alert: SteadfetchServiceDown
        expr: steadfetch_service_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The dashboard cannot use {{ $labels.service }}"
          description: "Nothing is lost, and no URL is fetched. Run `steadfetch doctor`."

      - alert: SteadfetchNoWorkers
        expr: max(steadfetch_ready_urls) > 0 and max(steadfetch_workers) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "URLs are ready and no worker is alive"
          description: "Start `steadfetch worker`, or look at why the workers exit."

      - alert: SteadfetchRunBlocked
        expr: max(steadfetch_runs{state="blocked"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "A run is blocked"
          description: "`steadfetch status RUN` gives the reason and the cure."

      - alert: SteadfetchRunStalled
        expr: max(steadfetch_stalled_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A running run has had no result for 15 minutes"
          description: "Its page on the dashboard says what its hosts wait for."

      - alert: SteadfetchManyFailures
        expr: sum(rate(steadfetch_attempts_total{decision=~"stop|give_up"}[10m])) / sum(rate(steadfetch_attempts_total{decision=~"stored|stop|give_up"}[10m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over a fifth of URLs are failing"
          description: "The dashboard's Failures page groups them by host and cause."

      - alert: SteadfetchManyRefusals
        expr: sum(rate(steadfetch_attempts_total{status=~"403|429"}[10m])) / sum(rate(steadfetch_attempts_total[10m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over a tenth of requests get 403 or 429"
          description: "`steadfetch report RUN` names the hosts and suggests limits."

      - alert: SteadfetchExitRefused
        expr: max(steadfetch_exits{health="refused"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A proxy refuses its credentials"
          description: "Run `steadfetch proxy check`, then `steadfetch resume --route NAME`."

      - alert: SteadfetchUndelivered
        expr: max(steadfetch_undelivered_results) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Results could not be delivered"
          description: "Mend the receiver, then run `steadfetch retry RUN`."

      - alert: SteadfetchWorkersFull
        expr: max(steadfetch_busy_slots) / max(steadfetch_slots) > 0.9 and max(steadfetch_ready_urls) > max(steadfetch_slots)
        for: 15m
        labels: { severity: info }
        annotations:
          summary: "Hosts would allow more than the workers can take"
          description: "Add workers, or raise --concurrency."
