"""Learns weights from a labelled corpus."""

from pylex.training.adapting import train

__all__ = ["train"]
