"""Splits an exploration into jobs, runs those in other processes, and gathers their findings."""
