"""The paper's facts."""
