"""Benchmarks: `make bench`, or `make bench TOPICS=transfer` for some.

Each module in topics/ has a function run(bench), which reports through the Bench it is given.
"""
