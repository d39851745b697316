"""Representations: spaces of genotypes, and how a genotype is expressed."""
