"""The two places from which NLTK's data can be downloaded."""


class DownloadError(Exception):
    """A source cannot be reached, or sent something else than it promised."""
