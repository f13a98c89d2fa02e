"""The `zodiac` command, one file for each subcommand."""
