# For `steadfetch dashboard` and `steadfetch worker --port 9464` on this machine.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: steadfetch-dashboard
    # It needs the dashboard's token, which is STEADFETCH_TOKEN or the file dashboard-token in the data folder.
    # Add: authorization: { credentials_file: /path/to/token }
    static_configs:
      - targets: ["127.0.0.1:7700"]
  - job_name: steadfetch-workers
    static_configs:
      - targets: ["127.0.0.1:9464"]
