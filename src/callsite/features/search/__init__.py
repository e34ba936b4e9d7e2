"""Search by words and by meaning, and the stratum of full text."""
