"""Chooses among a recogniser's candidate words, and their senses, in one solve."""
