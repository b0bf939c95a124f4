"""Boots the boards in QEMU, on a network where the only other machines are the test's own."""
