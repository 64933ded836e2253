"""Files in and out. The only code that parses text or touches h5py."""
