"""Emulated machines."""
