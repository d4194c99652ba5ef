"""regviz as an application: settings, recovery, help and the self-test."""
