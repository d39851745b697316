"""The evolutionary loop and its stages."""
