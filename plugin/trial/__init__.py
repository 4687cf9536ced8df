"""Plays test cases on the operator's own Hermes. It runs from the desk's files, and is not put in a home."""
