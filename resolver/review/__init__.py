"""People's decisions about links and entities, which stand over every system."""
