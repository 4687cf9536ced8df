"""The check that `reflex-desk doctor` runs inside Hermes. It is not put in a home."""
