"""pylex inside other toolkits."""
