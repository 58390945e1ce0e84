"""Debian's packages, clean roots and cross builds."""
