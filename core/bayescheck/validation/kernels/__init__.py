"""The compiled part of validation."""
