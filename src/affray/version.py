"""The release. It is apart from `__init__.py`, which names every layer, so that any layer can import it."""

__version__ = "1.0.0"
