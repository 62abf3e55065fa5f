global:
  scrape_interval: 5s

scrape_configs:
  - job_name: threerows
    # Compose's DNS lists every node.
    dns_sd_configs:
      - names: [api]
        type: A
        port: 9100
        refresh_interval: 5s
