"""The `resolve` command. Its modules parse options and print; the work is in the API."""
