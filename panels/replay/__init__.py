"""The dock with a run's plots and signals."""
