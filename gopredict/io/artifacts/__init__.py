"""Files that gopredict writes. The only code that touches h5py."""
