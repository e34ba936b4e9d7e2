"""Other stores than one local index, each behind `Reads`."""
