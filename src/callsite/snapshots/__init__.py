"""The indexes beside the working tree's: those of commits, and those imported from an export."""
