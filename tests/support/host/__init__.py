"""This machine: processes, cgroups and temporary files."""
