"""The compare stage: several methods on one hold-out."""
