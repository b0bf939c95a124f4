"""What the end-to-end tests and the benchmarks put around the client."""
