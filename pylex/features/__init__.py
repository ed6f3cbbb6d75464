"""The passage as arrays, and what several knowledge sources derive from it."""
