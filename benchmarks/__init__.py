"""adlda beside its peers. Start with run.sh."""
