"""This subject's public names."""

__all__: list[str] = []
