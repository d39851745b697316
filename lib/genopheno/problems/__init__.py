"""Problems: what makes one phenotype fitter than another."""
