"""Distances between genotypes and between phenotypes."""
