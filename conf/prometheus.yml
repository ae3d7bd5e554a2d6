# Scrapes one Sunda backend: prometheus --config.file=conf/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # /metrics needs no token. With TLS on, add "scheme: https".
  - job_name: sunda
    static_configs:
      - targets: ["127.0.0.1:8040"]
