apiVersion: 1
providers:
  - name: Three Rows
    type: file
    options:
      path: /etc/grafana/dashboards
