"""A package, since Pgx installs one of this name, which would hide ours from other processes."""
