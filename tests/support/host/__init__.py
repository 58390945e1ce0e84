"""This machine: processes, cgroups, HTTP and files."""
