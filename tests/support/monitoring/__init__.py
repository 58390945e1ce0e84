"""Prometheus, and the dashboards that query it."""
