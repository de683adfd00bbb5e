"""Runs a plan's jobs in a results folder, and keeps that folder true to the inputs."""
