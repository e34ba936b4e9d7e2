"""A user's own statement over the documented views: `sql`."""
