"""Stepping through a lesson, and writing one."""
