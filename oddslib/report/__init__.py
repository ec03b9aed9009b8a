"""Stored results as a page to send round."""
