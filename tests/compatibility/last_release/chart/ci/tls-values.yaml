# TLS and a password, reachable from one namespace alone.
webConfig:
  secretName: pmuscope-web
prometheus:
  monitor:
    enabled: true
    scheme: https
    tlsConfig:
      serverName: pmuscope
      ca:
        secret: {name: pmuscope-web, key: ca.crt}
    basicAuth:
      username: {name: pmuscope-scraper, key: username}
      password: {name: pmuscope-scraper, key: password}
networkPolicy:
  enabled: true
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
