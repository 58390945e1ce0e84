"""The real binary: its server, its commands and its documented names."""
