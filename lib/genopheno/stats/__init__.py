"""The Mantel family of tests, and confidence intervals."""
