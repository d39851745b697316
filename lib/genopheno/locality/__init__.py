"""Sample a genotype-phenotype map and measure its locality."""
