"""The values that stages take and give. Nothing here reads or writes a file."""
