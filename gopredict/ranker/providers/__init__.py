"""The feature providers. To add evidence to the ranker, write a class here and list it in `features.PROVIDERS`."""
