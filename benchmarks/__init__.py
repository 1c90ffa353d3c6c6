"""The benchmark. Run it with ./benchmark."""
