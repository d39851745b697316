"""Run notebooks: parameters, sweeps, checkpoints, manifests, claims and the command line."""
