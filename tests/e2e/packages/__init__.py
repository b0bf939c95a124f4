"""Support for the tests of the packages and of docs/containers.md."""
