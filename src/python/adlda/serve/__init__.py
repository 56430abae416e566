"""`adlda-serve`: an index behind HTTP."""
